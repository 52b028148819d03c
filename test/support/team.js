import { createContext } from '../../src/people/contexts.ts';
import { addMember } from '../../src/people/members.ts';
import { createToken } from '../../src/people/tokens.ts';
import { CUSTODY, ownerOf, SECRETS } from './custody.js';
import { connectOverHttp } from './mcp-client.js';

/** A further context on a running Holdall. It takes what `createContext` does, and a custody. */
export async function addContext(
  holdall,
  { handle = 'team', kind = 'team', custody = CUSTODY, ...rest } = {},
) {
  const { host } = holdall;
  const { id } = await createContext(
    host,
    { handle, kind, ...rest },
    custody === 'user' ? { recovery_key: SECRETS.recovery_key } : undefined,
  );
  const context = () => host.store.host.contexts.byId(id);
  const url = `${holdall.origin}/c/${handle}/mcp`;

  /** Runs an operation as the command line would. */
  async function asOwner(operation, input = {}) {
    return host.runner.run(await ownerOf(host, id), operation, input);
  }

  /** Runs an operation as a member who is signed in and has unlocked. Rejects unless they are active. */
  async function as(principal, operation, input = {}) {
    const caller = await host.gate.byPrincipal(await context(), principal);
    if (!caller) {
      throw new Error(`${principal} is no active member`);
    }
    const { keys } = caller.keys.lockedBecause ? await ownerOf(host, id) : caller;
    return host.runner.run({ ...caller, keys }, operation, input);
  }

  let tokens = 0;
  /** Takes any terms that `createToken` does. */
  async function newToken(principal, terms) {
    return (await asOwner(createToken, { name: `client-${++tokens}`, principal, ...terms })).token;
  }

  return {
    id,
    url,
    context,
    asOwner,
    as,
    newToken,
    /** Without `role`, the member has no rights. */
    add: (member, role, more) => asOwner(addMember, { id: member, role, ...more }),
    connect: async (principal, terms) => connectOverHttp(url, await newToken(principal, terms)),
  };
}
