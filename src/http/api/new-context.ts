import type { Host } from '../../host/host.ts';
import { PcpError } from '../../pcp/errors.ts';
import { createContext } from '../../people/contexts.ts';
import { isOperator, signedInAccount } from '../../web/session.ts';
import type { SiteContext } from '../../web/site.ts';
import { callersOf, checkSameOrigin } from './authenticate.ts';
import { readJsonObject } from './read-input.ts';

/** For the operator in person, as at the command line. A token reaches only its own context. */
export async function createContextAt(host: Host, c: SiteContext): Promise<{ handle: string }> {
  const callers = await callersOf(host, c);
  checkSameOrigin(c, callers);
  const account = await signedInAccount(host, c);
  if (!(await isOperator(host, account)) || callers.some((caller) => caller.managementToken)) {
    throw new PcpError(
      'forbidden',
      'only whoever runs this Holdall can create a context, in person',
    );
  }
  const { handle } = await createContext(host, await readJsonObject(c));
  return { handle };
}
