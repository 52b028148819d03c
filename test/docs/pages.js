// The manual as data: its pages, and what stands in them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));

export const read = (path) => readFileSync(join(ROOT, path), 'utf8');

const markdownIn = (folder) => readdirSync(join(ROOT, folder)).filter((name) => /\.md$/.test(name));

export const PAGES = [...markdownIn('.'), ...markdownIn('docs').map((name) => `docs/${name}`)];

const FENCED = /^ *```.*\n([\s\S]*?)^ *```/gm;
const INLINE = /`([^`]+)`/g;

export const proseOf = (text) => text.replace(FENCED, '');

/** The lines of all fenced blocks, with continued lines joined and comments dropped. */
export function fencedLines(text) {
  return [...text.matchAll(FENCED)]
    .flatMap(([, block]) => block.replace(/\\\n\s*/g, '').split('\n'))
    .map((line) => line.replace(/(^|\s)# .*/, '').trim())
    .filter(Boolean);
}

export function inlineCode(text) {
  return [...proseOf(text).matchAll(INLINE)].map(([, span]) => span.replace(/\s+/g, ' '));
}

export function linksIn(text) {
  const prose = proseOf(text).replace(INLINE, '');
  return [...prose.matchAll(/\]\(([^)\s]+)\)/g)].map(([, target]) => target);
}

export function anchorsIn(text) {
  return [...proseOf(text).matchAll(/^#+ (.+)$/gm)].map(([, heading]) => anchorOf(heading));
}

/** As GitHub makes one. */
function anchorOf(heading) {
  const words = heading.trim().toLowerCase();
  return words.replace(/[^\p{L}\p{N} _-]/gu, '').replaceAll(' ', '-');
}

/** The text of every file of the server. */
export function sources() {
  return readdirSync(join(ROOT, 'src'), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => read(join('src', name)));
}
