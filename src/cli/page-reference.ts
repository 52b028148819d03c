import type { WriteReceipt } from '../graph/similarity/on-write.ts';
import type { PageAddress } from '../memory/locate.ts';
import { readPage } from '../memory/read-page.ts';
import { REPLACED_NOTE } from '../memory/rewrite.ts';
import { PcpError } from '../pcp/errors.ts';
import { objectIdSchema, pathSchema } from '../pcp/names.ts';
import { UsageError } from './failure.ts';
import type { JsonOption } from './options.ts';
import { print, printJson, say } from './output.ts';
import type { Session } from './session.ts';

/** A person names a page by its path or its id. Where the word could be either, both are tried. */
export async function atPage<T>(
  reference: string,
  act: (address: PageAddress) => Promise<T>,
): Promise<T> {
  const [path, id] = [{ path: reference }, { id: reference }];
  const isPath = pathSchema.safeParse(reference).success;
  const isId = objectIdSchema.safeParse(reference).success;
  if (!isPath && !isId) {
    throw new UsageError("that is not one page's path or id. To find it: holdall search WORDS");
  }
  if (isPath !== isId) {
    return act(isPath ? path : id);
  }
  const [likely, other] = reference.startsWith('pg_') ? [id, path] : [path, id];
  return act(likely).catch((first: unknown) => {
    if (!isNotFound(first)) {
      throw first;
    }
    return act(other).catch((second: unknown) =>
      Promise.reject(isNotFound(second) ? first : second),
    );
  });
}

function isNotFound(error: unknown): boolean {
  return error instanceof PcpError && error.code === 'not_found';
}

export interface WholePage {
  path: string;
  frontmatter: object;
  body: string;
}

export async function readWhole(session: Session, request: object): Promise<WholePage> {
  const first = await session.run(readPage, request);
  let { body, next_offset: offset } = first;
  while (offset !== undefined) {
    const part = await session.run(readPage, { ...request, offset });
    // Parts of two versions must not be joined.
    if (part.frontmatter.updated !== first.frontmatter.updated) {
      return readWhole(session, request);
    }
    body += part.body;
    offset = part.next_offset;
  }
  return { path: first.path, frontmatter: first.frontmatter, body };
}

/** The page's path is the result, so that a script can go on with it. */
export async function printReceipt(receipt: WriteReceipt, options: JsonOption): Promise<void> {
  if (options.json) {
    return printJson(receipt);
  }
  await print(receipt.path);
  const marked = receipt.sensitivity === 'sensitive' ? ' It is marked sensitive.' : '';
  // That one warns an assistant. A person has asked for it, with --replace.
  const notes = receipt.notes?.filter((note) => note !== REPLACED_NOTE) ?? [];
  say([`The page is ${receipt.change}.${marked}`, ...notes].join(' '));
  for (const { path, may_conflict } of receipt.similar ?? []) {
    say(`  ${path}${may_conflict ? ' (may conflict)' : ''}`);
  }
}
