import type { Session } from './session.ts';

/** A command to suggest. Pasted without its `--context`, it would act on the first context. */
export function commandFor(
  { host, context }: Pick<Session, 'host' | 'context'>,
  words: string,
): string {
  const where = context.id === host.firstContextId ? '' : ` --context ${context.handle}`;
  return `holdall ${words}${where}`;
}
