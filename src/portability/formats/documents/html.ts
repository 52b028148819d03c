import { isUtf8 } from 'node:buffer';
import { compile, type FormatCallback } from 'html-to-text';
import { decodeText } from '../../import/text.ts';

const heading: FormatCallback = (element, walk, builder) => {
  builder.openBlock({ leadingLineBreaks: 2 });
  builder.addInline(`${'#'.repeat(Number(element.name?.[1]))} `);
  walk(element.children, builder);
  builder.closeBlock({ trailingLineBreaks: 2 });
};

const cell: FormatCallback = (element, walk, builder) => {
  const paragraphs = element.children.filter(({ name }) => name === 'p');
  // Word puts a paragraph in every cell, which would end the row's line.
  const isPlain = paragraphs.length === 1 && element.children.length === 1;
  builder.addInline(' | ');
  walk(isPlain ? paragraphs.flatMap(({ children }) => children) : element.children, builder);
};

const each = (selectors: string, format: string, options = {}) =>
  selectors.split(' ').map((selector) => ({ selector, format, options }));

const convert = compile({
  wordwrap: false,
  // By default, a long document is silently cut.
  limits: { maxInputLength: Number.POSITIVE_INFINITY },
  baseElements: { selectors: [] },
  formatters: { markedHeading: heading, cell },
  selectors: [
    ...each('h1 h2 h3 h4 h5 h6', 'markedHeading'),
    ...each('td th', 'cell'),
    ...each('tr dt dd', 'block', { leadingLineBreaks: 1, trailingLineBreaks: 1 }),
    ...each('title script style template svg img', 'skip'),
    ...each('a', 'anchor', { hideLinkHrefIfSameAsText: true }),
    ...each('ul', 'unorderedList', { itemPrefix: '- ' }),
  ],
});

export function textOfHtml(html: string): string {
  return `${convert(html).trim()}\n`;
}

export function readHtml(bytes: Buffer): { text: string; title?: string } {
  const html = inDeclaredEncoding(bytes) ?? decodeText(bytes);
  const title = /<title>([^<]{1,1000})<\/title>/i.exec(html)?.[1];
  return { text: textOfHtml(html), title: title && textOfHtml(title).trim() };
}

/** A page that was saved again often keeps its old declaration, so valid UTF-8 overrules it. */
function inDeclaredEncoding(bytes: Buffer): string | undefined {
  const label = /charset=["']?([\w-]{1,30})/i.exec(bytes.toString('latin1', 0, 2048))?.[1];
  if (!label || isUtf8(bytes)) {
    return undefined;
  }
  try {
    const decoder = new TextDecoder(label, { fatal: true });
    return /^(utf|windows-1252)/.test(decoder.encoding) ? undefined : decoder.decode(bytes);
  } catch {
    return undefined;
  }
}
