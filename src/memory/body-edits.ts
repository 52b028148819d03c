import { invalidInput } from '../pcp/validation.ts';
import { replaceSection } from './sections.ts';

export const WRITE_MODES = [
  'replace',
  'create',
  'append',
  'replace_section',
  'replace_text',
] as const;

export interface BodyEdit {
  mode: (typeof WRITE_MODES)[number];
  body: string;
  section?: string;
  find?: string;
}

/** `section` or `find` under another mode would replace a whole page where a part was meant. */
export function checkEdit({ mode, section, find }: BodyEdit): void {
  if ((mode === 'replace_section') !== (section !== undefined)) {
    throw invalidInput(['section and mode replace_section go together; give both or neither']);
  }
  if ((mode === 'replace_text') !== (find !== undefined)) {
    throw invalidInput(['find and mode replace_text go together; give both or neither']);
  }
}

export function applyEdit(stored: string, { mode, body, section, find }: BodyEdit): string {
  if (section !== undefined) {
    return replaceSection(stored, section, body);
  }
  if (find !== undefined) {
    return replaceText(stored, find, body);
  }
  if (mode === 'append') {
    const needsNewLine = stored !== '' && body !== '' && !stored.endsWith('\n');
    return needsNewLine ? `${stored}\n${body}` : stored + body;
  }
  return body;
}

/** Whether the page shows this edit already, so that applying it again would double its text. */
export function showsEdit(stored: string, { mode, body, find }: BodyEdit): boolean {
  if (find !== undefined) {
    return body.includes(find) && stored.includes(body);
  }
  return mode === 'append' && body.trim() !== '' && `\n${stored}`.endsWith(`\n${body}`);
}

function replaceText(stored: string, find: string, replacement: string): string {
  const at = stored.indexOf(find);
  if (at < 0) {
    throw invalidInput(['find: is not in the page, so nothing changed; read it and copy the text']);
  }
  if (stored.includes(find, at + 1)) {
    throw invalidInput(['find: is in the page more than once; add some of the text around it']);
  }
  return stored.slice(0, at) + replacement + stored.slice(at + find.length);
}
