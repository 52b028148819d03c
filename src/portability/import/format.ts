import type { JsonObject } from '../../pcp/json.ts';
import type { SourceFile } from '../source/source.ts';

/** A page that a format has read. The importer stamps it, checks it and stores it. */
export interface IncomingPage {
  /** Where in the input it came from, for the report: a file's name, or a record's id. */
  source: string;
  /** Made with `pathFor`, so it is valid, and the same whenever the same input is imported. */
  path: string;
  /** PCP's keys, with times from `utcFrom`. `title` and `updated` may be missing, or undefined. */
  frontmatter: JsonObject;
  /** The importer splits a long one into linked parts. A format may do so first, with `inParts`. */
  body: string;
  /** Of the record or file as received, or of its RFC 8785 form. With the path, it spots a repeat. */
  sha256: string;
  /** The source's own id. */
  id?: string;
  /** Source values that have no PCP key, under their own names (PCP §8.7.3 item 10). */
  fields?: JsonObject;
  /** A document to keep beside its text, so that it can be downloaded again. */
  original?: Pick<SourceFile, 'name' | 'open'>;
  /** Set by `inParts`: which of a long text's pages this is, from 0, and how many there are. */
  part?: { index: number; count: number };
  /** For the report: what the person should know of a page that is imported all the same. */
  note?: string;
}

/** One record or file that is reported while the rest go on. */
export interface Passed {
  source: string;
  outcome: 'invalid' | 'skipped_erased' | 'skipped_expired' | 'skipped_review_state';
  /** Names the cause, and quotes no content. */
  message: string;
}

export type Incoming = IncomingPage | Passed;

/** One kind of thing that people bring. */
export interface Format {
  /** For `x_import.format` and the report, such as `chatgpt`. */
  name: string;
  /**
   * Which of these files are in this format, judged by shape and from their first bytes only.
   * Files that it claims but does not import, such as an account's details, go to no other format.
   */
  claim(files: readonly SourceFile[]): Promise<SourceFile[]>;
  /** Streams, so that memory stays flat however large the files are. */
  read(files: readonly SourceFile[]): AsyncIterable<Incoming>;
}
