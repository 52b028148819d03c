import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { lockContext, unlockContext } from '../../src/custody/lock.ts';
import { deletePage } from '../../src/memory/delete-page.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { editGrant } from '../../src/people/grant-changes.ts';
import { listGrants, revokeGrant } from '../../src/people/grants.ts';
import { updateProfile } from '../../src/profile/update-profile.ts';
import { PageRecords } from '../../src/store/context/pages.ts';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { DOORS, logged } from './doors.js';

const PROFILE = 'holdall://profile';
const [TEA, DIARY] = ['holdall://pages/tea', 'holdall://pages/diary'];
const SENSITIVE = { title: 'Private', sensitivity: 'sensitive' };
const PATIENTLY = { timeout: 30_000 };

/** Subscribes to every list and to `uris`. `hears` takes all that has come since its last call. */
async function subscribe(door, { client }, uris) {
  const heard = [];
  client.setNotificationHandler('notifications/resources/updated', ({ params }) =>
    heard.push(params.uri),
  );
  for (const list of ['tools', 'prompts', 'resources']) {
    client.setNotificationHandler(`notifications/${list}/list_changed`, () => heard.push(list));
  }

  let stream;
  if (door.isModern) {
    const lists = { toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true };
    stream = await client.listen({ ...lists, resourceSubscriptions: uris });
  } else {
    await Promise.all([client.listTools(), client.listPrompts(), client.listResources()]);
    for (const uri of uris) {
      await client.subscribeResource({ uri });
    }
  }

  async function hears(...expected) {
    await expect.poll(() => heard.toSorted(), PATIENTLY).toEqual(expected.toSorted());
    heard.length = 0;
  }
  return { hears, stream };
}

async function grantNamed(holdall, name) {
  return (await holdall.asOwner(listGrants)).grants.find(({ client }) => client.name === name);
}

describe.each(DOORS.filter((door) => door.lasting))('a subscription over $name', (door) => {
  it("hears another host's writes, but only those in its own view", async () => {
    const holdall = await startHoldall();
    const { asOwner } = await startHoldall({ place: holdall.place });
    const uris = [TEA, DIARY, PROFILE];
    const observer = await subscribe(
      door,
      await door.connect(holdall, undefined, { name: 'observer' }),
      uris,
    );
    const insider = await subscribe(door, await door.connect(holdall, EVERY_SCOPE), uris);

    await asOwner(writePage, { path: 'diary', body: 'a', frontmatter: SENSITIVE });
    await insider.hears(DIARY, 'resources');
    await asOwner(writePage, { path: 'tea', body: 'b' });
    await observer.hears(TEA, 'resources');

    // The profile comes last, so whatever the deletion made heard would be heard by then.
    await asOwner(deletePage, { path: 'diary' });
    await asOwner(updateProfile, { namespace: 'core', patch: { name: 'Owner' } });
    await observer.hears(PROFILE);

    await asOwner(writePage, { path: 'tea', body: 'b', frontmatter: SENSITIVE });
    await observer.hears(TEA, 'resources');

    const { id } = await grantNamed(holdall, 'observer');
    const notices = await logged(holdall, /^subscription\.notify/);
    expect(notices.filter(({ grant }) => grant === id).length).toBeGreaterThanOrEqual(3);
  });

  it('hears that its lists and pages have changed with its scopes', async () => {
    const holdall = await startHoldall();
    await holdall.asOwner(writePage, { path: 'tea', body: 'b' });
    const connection = await door.connect(holdall, undefined, { name: 'narrowed' });
    const { hears } = await subscribe(door, connection, [TEA, DIARY]);

    const { id } = await grantNamed(holdall, 'narrowed');
    await holdall.asOwner(editGrant, { id, scopes: ['profile.core:read'] });

    await hears('tools', 'prompts', 'resources', TEA);
  });

  it('is refused without the scope, or for too many resources', async () => {
    const holdall = await startHoldall();
    const writer = await door.connect(holdall, ['memory:write']);
    await expect(subscribe(door, writer, [TEA])).rejects.toThrow();
    expect(await logged(holdall, /^subscription\.open/)).toMatchObject([{ outcome: 'forbidden' }]);

    const many = Array.from({ length: 101 }, (_, n) => `${TEA}${n}`);
    await expect(subscribe(door, await door.connect(holdall), many)).rejects.toThrow(
      'invalid_input',
    );
  });
});

const STREAMING = DOORS.filter((door) => door.isModern);

describe.each(STREAMING)('a stream over $name', (door) => {
  it('ends when its grant does', async () => {
    const holdall = await startHoldall();
    const connection = await door.connect(holdall, undefined, { name: 'leaver' });
    const { stream, hears } = await subscribe(door, connection, [TEA]);

    await holdall.asOwner(revokeGrant, await grantNamed(holdall, 'leaver'));
    await holdall.asOwner(writePage, { path: 'tea', body: 'b' });

    expect(await stream.closed).toBe('graceful');
    await hears();
  });
});

it('tells nothing while the context is locked, and what changed once it is unlocked', async () => {
  const [door] = STREAMING;
  const holdall = await startHoldall({ custody: 'user' });
  const warn = vi.spyOn(holdall.host.log, 'warn');
  const looks = vi.spyOn(holdall.host.custody, 'suspendedKeysOf');
  const { client } = await door.connect(holdall);
  const heard = [];
  client.setNotificationHandler('notifications/resources/updated', ({ params }) =>
    heard.push(params.uri),
  );
  await client.listen({ resourceSubscriptions: [TEA] });

  await holdall.asOwner(lockContext);
  await holdall.asOwner(writePage, { path: 'tea', body: 'b' });
  await expect.poll(() => looks.mock.calls.length, PATIENTLY).toBeGreaterThan(1);
  expect([heard, warn.mock.calls]).toEqual([[], []]);
  await holdall.asOwner(unlockContext);
  await expect.poll(() => heard, PATIENTLY).toEqual([TEA]);
});

it.each(STREAMING)(
  'a grant holds 32 streams over $name, and a closed one frees its place',
  async (door) => {
    const { client } = await door.connect(await startHoldall());
    const listen = () => client.listen({ toolsListChanged: true });
    const streams = await Promise.all(Array.from({ length: 32 }, listen));

    await expect(listen()).rejects.toThrow('rate_limited');
    await streams[0].close();
    await expect.poll(listen, PATIENTLY).toBeDefined();
  },
);

it.each(STREAMING)(
  'a grant watches 200 resources over $name, and a refusal looks at none',
  async (door) => {
    const holdall = await startHoldall();
    const { client } = await door.connect(holdall);
    const watch = (name, by = client) =>
      by.listen({
        resourceSubscriptions: Array.from({ length: 100 }, (_, n) => `${TEA}-${name}${n}`),
      });
    const looks = vi.spyOn(PageRecords.prototype, 'stampOf');
    onTestFinished(() => looks.mockRestore());
    const lookedAt = (name) => looks.mock.calls.some(([{ path }]) => path === `tea-${name}0`);
    const [first] = [await watch('a'), await watch('b')];

    await expect(watch('c')).rejects.toThrow('rate_limited');
    expect([lookedAt('b'), lookedAt('c')]).toEqual([true, false]);
    await watch('d', (await door.connect(holdall, undefined, { name: 'other' })).client);
    await first.close();
    await expect.poll(() => watch('c'), PATIENTLY).toBeDefined();
  },
);

it.each(DOORS)('$name advertises notifications only if it can send them', async (door) => {
  const { client } = await door.connect(await startHoldall());
  const { tools, prompts, resources, logging } = client.getServerCapabilities();

  const flags = [
    tools.listChanged,
    prompts.listChanged,
    resources.listChanged,
    resources.subscribe,
  ];
  expect(flags).toEqual(Array(4).fill(door.lasting || undefined));
  expect(logging).toBeUndefined();
});
