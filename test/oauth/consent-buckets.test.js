import { expect, test } from 'vitest';
import { createBucket } from '../../src/people/buckets/create.ts';
import { enrolmentLink } from '../../src/web/enrolment-link.ts';
import { enrol, openBrowser, press } from '../support/browser.js';
import { startHoldall } from '../support/holdall.js';
import { chromiumPath } from '../support/parts.js';
import { addContext } from '../support/team.js';
import { checkboxes, grantsOf, newClient, startWithClient, statusWith } from './flow.js';

async function startWithBuckets() {
  const { holdall, client } = await startWithClient();
  await holdall.asOwner(createBucket, { name: 'work', label: '<b>Office</b>' });
  await holdall.asOwner(createBucket, { name: 'home' });
  const post = (fields) =>
    holdall.owner.post(client.authorizePath(), {
      decision: 'allow',
      scope: ['memory:read', 'memory:write'],
      ...fields,
    });
  return { holdall, client, post };
}

test('B25: starts with the default bucket alone, and gives all only when told to', async () => {
  const { holdall, client, post } = await startWithBuckets();
  expect((await client.ask()).text).toContain('&lt;b&gt;Office');
  await client.connect();
  await post({});
  await post({ buckets: 'all' });
  const onlyDefault = [{ name: 'default', level: 'write' }];
  const given = (await grantsOf(holdall)).map(({ partitions }) => partitions);
  expect(given).toEqual([onlyDefault, onlyDefault, undefined]);

  const none = await post({ buckets: 'chosen', 'bucket:home': 'own', 'bucket:absent': 'read' });
  expect(none).toMatchObject({ status: 400, text: expect.stringContaining('at least one bucket') });
});

test('a step-up shows and keeps the limits', async () => {
  const { holdall, client, post } = await startWithBuckets();
  await client.ask();
  const limits = { 'bucket:work': 'propose', 'bucket:home': 'read', needs_review: 'on' };
  await client.redeem((await post({ buckets: 'chosen', ...limits })).sent.code);
  expect(checkboxes(await client.ask(), { ticked: false })).toEqual(
    expect.arrayContaining(['memory:propose', 'memory:review', 'ext.bucket:write']),
  );

  await client.connect({ scope: 'memory:read audit:read' });
  expect(await grantsOf(holdall)).toMatchObject([
    {
      scopes: expect.arrayContaining(['audit:read']),
      partitions: [
        { name: 'home', level: 'read' },
        { name: 'work', level: 'propose' },
      ],
      needs_review: true,
    },
  ]);
});

test("asks which context, names its controller, and names no one else's bucket", async () => {
  const { holdall, client } = await startWithClient();
  const team = await addContext(holdall, { organization: 'Example Ltd' });
  await team.add('human:member');
  await team.as('human:member', createBucket, { label: 'Canary' });

  const chooser = await client.ask({ resource: undefined });
  expect(chooser.text).toContain('Which context');
  const undecided = { decision: 'allow', scope: 'memory:read' };
  await client.ask();
  expect(
    (await holdall.owner.post(client.authorizePath({ resource: undefined }), undecided)).sent,
  ).toBeNull();

  const [, link] = /href="([^"]+)">team</.exec(chooser.text);
  const { text } = await holdall.owner.get(link.replaceAll('&amp;', '&'));
  expect(text).toMatch(/Example Ltd.*This organization can read and export/);
  expect(text).not.toMatch(/canary/i);

  const { access_token } = await client.connect({ resource: team.url });
  expect(await statusWith(team.url, access_token)).toBe(200);
  expect(await statusWith(holdall.url, access_token)).toBe(401);
});

test.skipIf(!chromiumPath)('buckets can be chosen in a browser without scripts', async () => {
  const holdall = await startHoldall();
  await holdall.asOwner(createBucket, { name: 'work', label: 'Office' });
  const page = await openBrowser({ javaScriptEnabled: false });
  await enrol(page, await enrolmentLink(holdall.host, holdall.origin));
  const client = await newClient(holdall, { redirect_uris: [`${holdall.origin}/healthz`] });

  await page.goto(holdall.origin + client.authorizePath());
  await page.getByLabel('default').selectOption('No access');
  await page.getByLabel('Office').selectOption('Read only');
  await page.getByLabel('Review its changes first').check();
  await press(page, 'Allow');
  expect(await grantsOf(holdall)).toMatchObject([
    { partitions: [{ name: 'work', level: 'read' }], needs_review: true },
  ]);
});
