// Real Holdalls behind a proxy, set up as docs/conformance.md tells a person to.
import { checkServer } from '../../../src/conformance/check-server.ts';
import { addConnection } from '../../../src/connections/add.ts';
import { profileOf, standardScopes } from '../../../src/pcp/scopes.ts';
import { createBucket } from '../../../src/people/buckets/create.ts';
import { shareBucket } from '../../../src/people/buckets/manage.ts';
import { addDelegation } from '../../../src/people/delegations.ts';
import { updateProfile } from '../../../src/profile/update-profile.ts';
import { enrolmentLink } from '../../../src/web/enrolment-link.ts';
import { folderWith } from '../../connections/support.js';
import { checkboxes, settingsOn, Visitor } from '../../oauth/flow.js';
import { startHoldall } from '../../support/holdall.js';
import { addContext } from '../../support/team.js';
import { startProxy } from './proxy.js';

export function idsWith(report, ...statuses) {
  return report.results.filter(({ status }) => statuses.includes(status)).map(({ id }) => id);
}

export function resultOf(report, id) {
  return report.results.find((result) => result.id === id);
}

export function faultsOf(report) {
  return idsWith(report, 'fail', 'warn').map((id) => `${id}: ${resultOf(report, id).reason}`);
}

async function startBehindProxy({ settings, ...options } = {}) {
  const proxy = await startProxy();
  const holdall = await startHoldall({
    ...options,
    settings: { HOLDALL_URL: proxy.origin, ...settings },
  });
  proxy.upstream = holdall.origin;
  return { proxy, holdall };
}

async function controllersTokens(kind, newToken, more = []) {
  const profile = `profile.${profileOf(kind)}:read`;
  return {
    main: await newToken([...standardScopes(kind), ...more]),
    narrow: await newToken([profile, 'memory:read', 'memory:write']),
    writeOnly: await newToken([profile, 'memory:write', 'export:read']),
  };
}

function subjectOf(parts, options) {
  return { ...parts, ...options, check: (more) => checkServer({ ...options, ...more }) };
}

/** A host of one context, which has a health profile and a connection. */
export async function startPersonal(options) {
  const { proxy, holdall } = await startBehindProxy(options);
  await holdall.asOwner(updateProfile, { patch: { name: 'Owner', timezone: 'Europe/Lisbon' } });
  await holdall.asOwner(updateProfile, { namespace: 'pcp.health', patch: { blood_type: 'A+' } });
  await holdall.asOwner(addConnection, { id: 'notes', folder: folderWith({ 'a.md': 'A note' }) });
  const more = ['profile.health:read', 'conn.notes:read'];
  const tokens = await controllersTokens('personal', holdall.newToken, more);
  return subjectOf({ proxy, holdall }, { url: `${proxy.origin}/mcp`, tokens });
}

/** A host of one context, in which nothing has been stored. */
export async function startEmpty() {
  const { proxy, holdall } = await startBehindProxy();
  const tokens = { main: await holdall.newToken(['profile.core:read', 'memory:read']) };
  return subjectOf({ proxy, holdall }, { url: `${proxy.origin}/mcp`, tokens });
}

/** A team with every feature, beside the host's first context. */
export async function startTeam(options) {
  const { proxy, holdall } = await startBehindProxy(options);
  const team = await addContext(holdall);
  const [member, agent] = ['human:member', 'agent:helper'];
  await team.add(member, 'editor');
  await team.add(agent, 'editor');
  await team.asOwner(addDelegation, { agent, human: member });
  for (const [name, principal, role] of [
    ['closed', agent, 'editor'],
    ['reviewed', member, 'contributor'],
  ]) {
    await team.asOwner(createBucket, { name });
    await team.asOwner(shareBucket, { name, principal, role });
  }
  await team.asOwner(updateProfile, { patch: { name: 'The team' } });
  const scopes = ['memory:read', 'memory:write', 'audit:read'];
  const tokens = {
    ...(await controllersTokens('team', (scopes) => team.newToken(undefined, { scopes }))),
    member: await team.newToken(member, { scopes }),
    agent: await team.newToken(agent, { scopes, on_behalf_of: member }),
    other: await holdall.newToken(scopes),
  };
  const [url, otherUrl] = ['team', 'me'].map((handle) => `${proxy.origin}/c/${handle}/mcp`);
  return subjectOf({ proxy, holdall, team }, { url, otherUrl, tokens });
}

/** The owner, who presses Allow on whatever link they are given. */
export async function willingOwner({ holdall, proxy }) {
  const owner = new Visitor(proxy.origin);
  await owner.enrol(await enrolmentLink(holdall.host, proxy.origin));
  return async (link) => {
    // Holdall signs a person out before it sends them to a callback on loopback.
    if (!(await owner.isSignedIn())) {
      await owner.signIn();
    }
    const page = await owner.get(link);
    const scope = checkboxes(page, { ticked: true });
    const { location } = await owner.post(link, { decision: 'allow', scope, ...settingsOn(page) });
    await fetch(location);
  };
}
