import { namesOf } from '../../pcp/links.ts';
import type { PageChange } from '../../store/context/index-records.ts';
import type { ChangeRange } from '../../store/context/index-segments.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import { cutPassages, hashText, type Span, textToEmbed } from '../text/passages.ts';
import { speakerTermsOf } from '../text/speakers.ts';
import { termsOfMany } from '../text/terms.ts';
import { traitsOf } from '../text/traits.ts';
import { type Turn, turnsOf } from '../text/turns.ts';
import { cell, Table } from './columns.ts';
import { linkLabelsOf } from './link-labels.ts';
import { NameTableBuilder } from './name-table.ts';
import type { Pace } from './pace.ts';
import { FLAGS, factsOf, labelsOf, sessionOf } from './page-facts.ts';
import { PostingsBuilder } from './postings-builder.ts';
import {
  PAGE_COLUMNS,
  PASSAGE_COLUMNS,
  type PageColumn,
  type PassageColumn,
  passagesOf,
  pathOf,
  Segment,
} from './segment.ts';
import { compareText, packStrings } from './string-table.ts';

/** A page's title, path and tags count in each passage. Beyond this many, only in the first. */
const MAX_REPEATED_TERMS = 64;

/** A page's passages as `SegmentBuilder` cuts them, each with the hash that finds its vector. */
export function passagesIn({ frontmatter, body }: Page): (Span & { hash: number })[] {
  const turns = turnsOf(body, sessionOf(frontmatter) !== undefined);
  return cutPassages(body, turns).map(({ start, end }) => ({
    start,
    end,
    hash: hashText(textToEmbed(frontmatter.title, body.slice(start, end))),
  }));
}

export class SegmentBuilder {
  readonly #pages = new Table<PageColumn>(PAGE_COLUMNS);
  readonly #passages = new Table<PassageColumn>(PASSAGE_COLUMNS);
  readonly #paths: string[] = [];
  readonly #firstPassage = [0];
  readonly #terms = new PostingsBuilder();
  readonly #labels = new PostingsBuilder();
  readonly #names = new NameTableBuilder();
  readonly #termsOf = termsOfMany();

  constructor(private readonly pace: Pace) {}

  get size(): number {
    return Math.max(this.#pages.length, this.#passages.length);
  }

  async add({ key, change, state }: PageChange): Promise<void> {
    if (typeof state === 'string') {
      this.#addPage('', { key, change, flags: FLAGS.gone });
      return;
    }
    const { path, frontmatter, version } = state;
    const session = sessionOf(frontmatter);
    const turns = turnsOf(state.body, session !== undefined);
    const conversation = session ?? (turns.length > 0 ? -key : 0);
    const length = await this.#addPassages(state, turns, conversation !== 0);
    const cells = { key, change, version, length, conversation, ...factsOf(frontmatter) };
    const row = this.#addPage(path, cells);
    this.#labels.add(row, [...labelsOf(frontmatter), ...linkLabelsOf(state)]);
    this.#names.add(row, namesOf(state));
  }

  /** Takes over a segment's current pages without analysing their text again. */
  async copy(segment: Segment): Promise<void> {
    const { pages, passages, terms, labels, names } = segment.data;
    const newPages = new Int32Array(segment.pageCount).fill(-1);
    const newPassages = new Int32Array(segment.passageCount).fill(-1);
    for (let row = 0; row < segment.pageCount; row++) {
      if (segment.superseded[row]) {
        continue;
      }
      for (const passage of passagesOf({ segment, row })) {
        newPassages[passage] = this.#passages.add((name) => passages[name][passage]);
      }
      newPages[row] = this.#pages.add((name) => pages[name][row]);
      this.#endPage(pathOf({ segment, row }));
      if (this.pace.isDue) {
        await this.pace.rest();
      }
    }
    await this.#terms.copy(terms, newPassages, this.pace);
    await this.#labels.copy(labels, newPages, this.pace);
    this.#names.copy(names, newPages);
  }

  async finish(range: ChangeRange): Promise<Segment> {
    const terms = await this.#terms.finish(this.pace);
    const labels = await this.#labels.finish(this.pace);
    const distinct: Float64Array[] = [];
    const pages = this.#pages.finish(distinct);
    const paths = this.#paths;
    const rows = Uint32Array.from(paths.keys());
    return new Segment(range, {
      pages,
      paths: packStrings(paths),
      byKey: rows.toSorted((a, b) => cell(pages.key, a) - cell(pages.key, b)),
      byPath: rows.toSorted((a, b) => compareText(paths[a] ?? '', paths[b] ?? '')),
      firstPassage: Uint32Array.from(this.#firstPassage),
      passages: this.#passages.finish(distinct),
      terms,
      labels,
      names: this.#names.finish(),
    });
  }

  /** Returns how many terms they hold. */
  async #addPassages(
    { path, frontmatter, body }: Page,
    turns: readonly Turn[],
    isInConversation: boolean,
  ): Promise<number> {
    const { title, tags = [] } = frontmatter;
    let shared = this.#termsOf([title, path, ...tags].join('\n'));
    let total = 0;
    for (const { speaker, ...span } of cutPassages(body, turns)) {
      const text = body.slice(span.start, span.end);
      const terms = shared.concat(this.#termsOf(text));
      const hash = hashText(textToEmbed(title, text));
      const traits = isInConversation ? traitsOf(text, speaker !== undefined) : 0;
      const passage = { ...span, length: terms.length, hash, traits };
      const row = this.#passages.add((name) => passage[name]);
      this.#terms.add(row, speaker ? terms.concat(speakerTermsOf(speaker)) : terms);
      total += terms.length;
      shared = shared.slice(0, MAX_REPEATED_TERMS);
      if (this.pace.isDue) {
        await this.pace.rest();
      }
    }
    return total;
  }

  #addPage(path: string, cells: Partial<Record<PageColumn, number>>): number {
    this.#endPage(path);
    return this.#pages.add((name) => cells[name]);
  }

  #endPage(path: string): void {
    this.#paths.push(path);
    this.#firstPassage.push(this.#passages.length);
  }
}
