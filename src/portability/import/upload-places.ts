import type { Caller } from '../../access/caller.ts';
import { PcpError } from '../../pcp/errors.ts';

const MAX_IN_ALL = 4;
const MAX_FOR_ONE = 2;

/** Who has an upload under way in this process. Each takes temporary disk space and memory. */
const holders: string[] = [];

/** Gives the function that frees the place again. */
export function takeUploadPlace({ context, principal }: Caller): () => void {
  const holder = `${context.id} ${principal}`;
  const own = holders.filter((other) => other === holder);
  if (holders.length >= MAX_IN_ALL || own.length >= MAX_FOR_ONE) {
    throw new PcpError('rate_limited', 'other imports are under way; try again when one has ended');
  }
  holders.push(holder);
  return () => {
    holders.splice(holders.indexOf(holder), 1);
  };
}
