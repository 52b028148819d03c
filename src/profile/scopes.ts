import { type Caller, lacksScopes } from '../access/caller.ts';
import type { PcpError } from '../pcp/errors.ts';
import { namespaceSchema } from '../pcp/names.ts';
import { profileOf, profileScope } from '../pcp/scopes.ts';
import { isReserved } from './namespaces.ts';

export function mayRead(caller: Caller, namespace: string): boolean {
  return caller.scopes.has(profileScope(namespace, 'read'));
}

/** Whether an unchecked argument names an extension for which a scope could be granted. */
export function namesExtension(value: unknown): value is string {
  return namespaceSchema.safeParse(value).success && !isReserved(value as string);
}

/** Admits a caller who holds that kind of scope for any document, else names the one given. */
export function admitForAny(
  caller: Caller,
  access: 'read' | 'write',
  namespace: string = profileOf(caller.context.kind),
): PcpError | undefined {
  const holdsOne = caller.scopes.some(
    (scope) => scope.startsWith('profile.') && scope.endsWith(`:${access}`),
  );
  return holdsOne ? undefined : lacksScopes([profileScope(namespace, access)]);
}
