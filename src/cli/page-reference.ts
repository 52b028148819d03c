import { findNamedPages, withoutHash } from '../graph/named.ts';
import type { WriteReceipt } from '../graph/similarity/on-write.ts';
import { listDeletedPages, MOST_DELETED } from '../memory/delete-page.ts';
import type { PageAddress } from '../memory/locate.ts';
import { readPage } from '../memory/read-page.ts';
import { REPLACED_NOTE } from '../memory/rewrite.ts';
import { PcpError } from '../pcp/errors.ts';
import { objectIdSchema, pathSchema } from '../pcp/names.ts';
import { UsageError } from './failure.ts';
import type { JsonOption } from './options.ts';
import { print, printJson, say } from './output.ts';
import type { Session } from './session.ts';

/**
 * Acts on the page with this path or id, or else on the only one that goes by this name.
 * A command that changes the page gives `checkGuess`, which can stop the second.
 */
export async function atPage<T>(
  session: Session,
  reference: string,
  act: (address: PageAddress) => Promise<T>,
  checkGuess?: (path: string) => Promise<void>,
): Promise<T> {
  let failure: unknown = new UsageError('no page has that title. To find it: holdall search WORDS');
  if (pathSchema.safeParse(reference).success || objectIdSchema.safeParse(reference).success) {
    try {
      return await atAddress(reference, act);
    } catch (error) {
      if (!isNotFound(error)) {
        throw error;
      }
      failure = error;
    }
  }
  const paths = await pathsNamed(session, reference);
  // Where the page is there, something else was not found, such as a version.
  const path = paths.includes(reference) ? undefined : onlyOne(paths);
  if (path === undefined) {
    throw failure;
  }
  // Or a command that is run twice, with --yes, would go on to a namesake.
  if (checkGuess && (await isInBin(session, reference))) {
    throw failure;
  }
  await checkGuess?.(path);
  return act({ path });
}

/** For a place where no page need be. A valid path stands for itself, or itself with a hash. */
export async function pathMeant(session: Session, reference: string): Promise<string> {
  const paths = await pathsNamed(session, reference);
  if (paths.includes(reference)) {
    return reference;
  }
  const isPath = pathSchema.safeParse(reference).success;
  return onlyOne(paths.filter((path) => !isPath || withoutHash(path) === reference)) ?? reference;
}

async function isInBin({ run }: Session, reference: string): Promise<boolean> {
  const { pages } = await run(listDeletedPages, { limit: MOST_DELETED });
  return pages.some(({ path, id }) => path === reference || id === reference);
}

async function pathsNamed({ run }: Session, name: string): Promise<string[]> {
  return (await run(findNamedPages, { name })).pages.map(({ path }) => path);
}

function onlyOne(paths: string[]): string | undefined {
  if (paths.length > 1) {
    throw new UsageError(`several pages go by that name. Give its path: ${paths.join(', ')}`);
  }
  return paths[0];
}

/** By path or id alone. Where the word could be either, both are tried. */
export async function atAddress<T>(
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

export function isNotFound(error: unknown): boolean {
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
export async function printReceipt(
  receipt: WriteReceipt,
  options: JsonOption,
  edited = 'edited',
): Promise<void> {
  if (options.json) {
    return printJson(receipt);
  }
  await print(receipt.path);
  const marked = receipt.sensitivity === 'sensitive' ? ' It is marked sensitive.' : '';
  // That one warns an assistant. A person has asked for it, with --replace.
  const notes = receipt.notes?.filter((note) => note !== REPLACED_NOTE) ?? [];
  const change = receipt.change === 'edited' ? edited : receipt.change;
  say([`The page is ${change}.${marked}`, ...notes].join(' '));
  for (const { path, may_conflict } of receipt.similar ?? []) {
    say(`  ${path}${may_conflict ? ' (may conflict)' : ''}`);
  }
}
