import type { Host } from '../host/host.ts';
import { hashSecret, newSecret } from '../keys/random.ts';
import { DAY } from '../pcp/time.ts';

export const ENROLMENT_PATH = '/enrol';
const LINK_LIFETIME = DAY;

/**
 * A fresh one-use link with which the owner creates the first account, or undefined once they have.
 * Earlier links keep working until they expire, since several processes may each have printed one.
 */
export async function enrolmentLink(host: Host, origin: string): Promise<string | undefined> {
  const secret = newSecret('enrol');
  const now = host.clock();
  return host.store.writeHost(async ({ contexts, enrolmentLinks }) => {
    const context = await contexts.byId(host.firstContextId);
    if (!context || (await enrolmentLinks.isClaimed(context.id))) {
      return undefined;
    }
    await enrolmentLinks.addForFounder(context, hashSecret(secret), now + LINK_LIFETIME);
    return `${origin}${ENROLMENT_PATH}?key=${secret}`;
  });
}
