import { createContext } from '../../src/people/contexts.ts';
import { addMember } from '../../src/people/members.ts';
import { createToken } from '../../src/people/tokens.ts';
import { ownerOf } from './custody.js';
import { connectOverHttp } from './mcp-client.js';

/** A further context on a running Holdall. It takes what `createContext` does. */
export async function addContext(holdall, { handle = 'team', kind = 'team', ...rest } = {}) {
  const { host } = holdall;
  const { id } = await createContext(host, { handle, kind, ...rest });
  const context = () => host.store.host.contexts.byId(id);
  const url = `${holdall.origin}/c/${handle}/mcp`;

  /** Runs an operation as the command line would. */
  async function asOwner(operation, input = {}) {
    return host.runner.run(await ownerOf(host, id), operation, input);
  }

  /** Runs an operation as a member who is signed in. Rejects unless they are active. */
  async function as(principal, operation, input = {}) {
    const caller = await host.gate.byPrincipal(await context(), principal);
    if (!caller) {
      throw new Error(`${principal} is no active member`);
    }
    return host.runner.run(caller, operation, input);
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
