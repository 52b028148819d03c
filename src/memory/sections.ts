import { PcpError } from '../pcp/errors.ts';
import { invalidInput } from '../pcp/validation.ts';

const MAX_LISTED_HEADINGS = 50;

interface Heading {
  level: number;
  text: string;
  /** Where its line starts, and where the next line does. */
  start: number;
  end: number;
}

function parseHeading(line: string): Pick<Heading, 'level' | 'text'> | undefined {
  const marks = /^ {0,3}(#{1,6})[ \t]/.exec(line);
  if (!marks?.[1]) {
    return undefined;
  }
  const text = line.slice(marks[0].length).trim();
  return { level: marks[1].length, text: text.replace(/ #{1,6}$/, '') };
}

/** A `#` line inside a fenced code block is no heading. */
function headingsOf(body: string): Heading[] {
  const headings: Heading[] = [];
  let openFence: string | undefined;
  let start = 0;
  for (const line of body.split(/(?<=\n)/)) {
    const fence = /^ {0,3}(`{3,}|~{3,})/.exec(line)?.[1];
    if (openFence) {
      const closes = fence?.startsWith(openFence) && line.trim() === fence;
      openFence = closes ? undefined : openFence;
    } else if (fence) {
      openFence = fence;
    } else {
      const heading = parseHeading(line);
      if (heading) {
        headings.push({ ...heading, start, end: start + line.length });
      }
    }
    start += line.length;
  }
  return headings;
}

function findOne(headings: readonly Heading[], section: string): Heading {
  const wanted = parseHeading(section) ?? { level: undefined, text: section.trim() };
  const matches = headings.filter(
    ({ level, text }) => text === wanted.text && level === (wanted.level ?? level),
  );
  const [match] = matches;
  if (match && matches.length === 1) {
    return match;
  }
  const problem = match ? `${matches.length} headings match` : 'no heading matches';
  const advice = match ? 'use mode replace_text' : "repeat one of the page's headings exactly";
  throw new PcpError('invalid_input', `${problem} section, so nothing changed; ${advice}`, {
    headings: headings
      .slice(0, MAX_LISTED_HEADINGS)
      .map(({ level, text }) => `${'#'.repeat(level)} ${text.slice(0, 200)}`),
  });
}

/** Replaces what stands under a heading, up to the next heading of the same or a higher level. */
export function replaceSection(body: string, section: string, replacement: string): string {
  const headings = headingsOf(body);
  const heading = findOne(headings, section);
  const next = headings.find(({ start, level }) => start > heading.start && level <= heading.level);

  // Models often send the heading along with its new text.
  const [opening, ...later] = headingsOf(replacement);
  const repeatsHeading = opening?.start === 0 && opening.text === heading.text;
  const text = repeatsHeading ? replacement.slice(opening.end) : replacement;
  const added = repeatsHeading || !opening ? later : [opening, ...later];
  // Such a heading would start a new section, and a retry would then add it a second time.
  if (added.some(({ level }) => level <= heading.level)) {
    throw invalidInput(['body: may hold only deeper headings; add a section with mode append']);
  }

  const before = body.slice(0, heading.end);
  const after = next ? `\n${body.slice(next.start)}` : '';
  return `${before}${before.endsWith('\n') ? '' : '\n'}${text.trimEnd()}\n${after}`;
}
