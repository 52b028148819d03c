import type { Context } from '../store/host/contexts.ts';

interface Place {
  host: { firstContextId: Context['id'] };
  context: Context;
}

/** A suggested command, unless it is one for the whole host or names its context already. */
const SUGGESTED =
  /(?<=^|[\s"`])holdall (?=[a-z])(?!serve|context|migrate-to|backup)(?![^"`.,;\n]*--context)/g;

/** A command to suggest. Pasted without its `--context`, it would act on the first context. */
export function commandFor(place: Place, words: string): string {
  return `holdall ${words}${isFirst(place) ? '' : ` --context ${place.context.handle}`}`;
}

/** The same for advice from code that knows no command line. Where a command ends is not known. */
export function inContext(place: Place, advice: string): string {
  return isFirst(place)
    ? advice
    : advice.replace(SUGGESTED, `holdall --context ${place.context.handle} `);
}

function isFirst({ host, context }: Place): boolean {
  return context.id === host.firstContextId;
}
