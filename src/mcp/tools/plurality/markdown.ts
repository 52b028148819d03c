import { z } from 'zod';
import { DATA_NOTICE, escapeText, frameItem } from '../../../pcp/framing.ts';
import { MAX_RESULT_BYTES } from '../../../pcp/limits.ts';
import { summarize } from '../../../pcp/page-summary.ts';
import type { Page } from '../../../store/context/page-sealing.ts';

/** Leaves space for a heading, the notice and a footer. */
export const ROOM_BYTES = MAX_RESULT_BYTES - 6000;

export const markdownSchema = z.object({ result: z.string() });

type Line = string | false | undefined;

export function lines(...parts: Line[]): string {
  return parts.filter(Boolean).join('\n');
}

export function paragraphs(...parts: Line[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** An answer that holds stored text. */
export function withData(heading: string, ...parts: Line[]): { result: string } {
  return { result: paragraphs(heading, DATA_NOTICE, ...parts) };
}

/** What scripts look for anywhere in a line. Other labels open a line, which stored text never does. */
const LABEL_MARK =
  /(?<=\b(?:(?:context|profile|bucket)[ _]?id|id|role|start_chunk)[ *_`]{0,4})[:=]/gi;
const LINE_BREAK = /\r\n|[\n\r\v\f\u0085\u2028\u2029]/;

const asReference = (character: string): string => `&#${character.charCodeAt(0)};`;

function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

/** Stored text that shares a line with ours. */
export function inline(text: string): string {
  return escapeText(oneLine(text))
    .replace(LABEL_MARK, asReference)
    .replace(/[`*[\]]/g, asReference);
}

/** A page's text, framed with who wrote it, and with every line marked as part of it. */
export function quoted(page: Page, text: string): string {
  const { source, edited_by, updated, lifecycle } = summarize(page);
  const attributes = {
    kind: 'page',
    origin: source?.origin,
    principal: source?.principal,
    client: source?.client && oneLine(source.client),
    edited_by: edited_by && oneLine(edited_by.join(', ')),
    updated,
    lifecycle,
  };
  const marked = text.split(LINE_BREAK).map((line) => `| ${line}`);
  return frameItem({ attributes, text: `\n${marked.join('\n')}\n` }).replace(
    LABEL_MARK,
    asReference,
  );
}

export function startOfText(text: string, characters: number): string {
  const start = text.slice(0, characters).replace(/\p{Cs}$/u, '');
  return start.length < text.length ? `${start}…` : start;
}

/** The leading entries that fit in one result, and always the first. */
export function fitting(entries: readonly string[]): string[] {
  let bytes = 0;
  const end = entries.findIndex((entry, index) => {
    bytes += Buffer.byteLength(entry) + 2;
    return bytes > ROOM_BYTES && index > 0;
  });
  return entries.slice(0, end < 0 ? undefined : end);
}

export function sourceTypeOf({ frontmatter: { x_source_platform, source } }: Page): string {
  return inline(
    startOfText(
      typeof x_source_platform === 'string' ? x_source_platform : (source?.origin ?? 'text'),
      110,
    ),
  );
}
