import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Decrypter, generateIdentity, identityToRecipient } from 'age-encryption';
import { expect, it } from 'vitest';
import { sweepContexts } from '../../src/host/retention.ts';
import { deletePage } from '../../src/memory/delete-page.ts';
import { movePage } from '../../src/memory/move-page.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { splitFrontmatter } from '../../src/pcp/page-file.ts';
import { DAY, toUtc } from '../../src/pcp/time.ts';
import { openArchive } from '../../src/portability/archive/open-archive.ts';
import { exportTo } from '../../src/portability/export/direct.ts';
import { lockWith } from '../../src/portability/export/encryption.ts';
import { openSource } from '../../src/portability/source/open-source.ts';
import { commandAt, runCommand } from '../support/command.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { onEachDatabase, tempFolder } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { addContext } from '../support/team.js';
import { checkedArchive } from './archives.js';

const HEALTH = { namespace: 'pcp.health', patch: { allergies: [{ substance: 'walnuts' }] } };

function write(place, path, body, frontmatter) {
  return place.asOwner(writePage, { path, body, frontmatter: { title: path, ...frontmatter } });
}

async function exported(place, locks, format = 'zip') {
  let archive;
  async function bytes(chunks) {
    archive = await buffer(chunks);
  }
  await place.asOwner(exportTo({ format, bytes }, locks));
  return archive;
}

async function verified(path, keys) {
  const source = await openSource(path, keys);
  try {
    return (await openArchive(source, keys)).manifest;
  } finally {
    await source.close();
  }
}

onEachDatabase('A full export', (database) => {
  it('holds all that the context does, and nothing deleted, expired or secret', async () => {
    const holdall = await startHoldall({ database });
    const owner = await holdall.connect([...EVERY_SCOPE, 'erase:write']);
    await write(holdall, 'notes/shed', 'Pine.');
    await write(holdall, 'notes/shed', 'Larch\u2028boards, größer.');
    await write(holdall, 'visa', 'Private.', { sensitivity: 'sensitive' });
    await write(holdall, 'binned', 'Left behind.');
    await write(holdall, 'erased', 'Left behind.');
    await write(holdall, 'lapsed', 'Left behind.', { expires: toUtc(holdall.clock() + DAY) });
    await holdall.asOwner(deletePage, { path: 'binned' });
    await owner.call('erase_request', { paths: ['erased'], dry_run: false });
    await owner.call('profile_update', { patch: { name: 'Owner' } });
    await owner.call('profile_update', HEALTH);
    holdall.clock.advance(2 * DAY);

    const { manifest, files, pages, text } = await checkedArchive(await exported(holdall));
    expect(pages).toEqual(['notes/shed', 'visa']);
    expect(String(files['memory/notes/shed.md'])).toMatch(/---\nLarch\u2028boards, größer\.$/);
    expect(String(files['history/notes/shed/1.md'])).toContain('Pine.');
    expect(String(files['profile/pcp.health.json'])).toContain('walnuts');
    expect(manifest).toMatchObject({ coverage: 'full', erasures: { receipts: 1 } });
    expect(manifest.omitted).toBeUndefined();
    expect(text).not.toContain('Left behind');
    expect(text).not.toContain(owner.token);

    const { entries } = await owner.call('audit_list', { category: 'export' });
    expect(entries[0]).toMatchObject({ channel: 'export', counts: { returned: 2 } });
    expect(entries[0].categories).toContain('profile.health');
  });

  it('is of one state, and holds up no writer', async () => {
    const holdall = await startHoldall({ database });
    const paths = Array.from({ length: 40 }, (_, number) => `page-${number}`);
    await Promise.all(paths.map((path) => write(holdall, path, 'Before.')));

    const seen = [];
    async function files(all) {
      for await (const { path, content } of all) {
        if (seen.push(`${path} ${content}`) === 1) {
          await Promise.all([...paths, 'new'].map((each) => write(holdall, each, 'Meanwhile.')));
        }
      }
    }
    expect((await holdall.asOwner(exportTo({ files }))).page_count).toBe(40);
    expect(seen.join()).not.toMatch(/Meanwhile|history\//);
  });

  it('declares a damaged page, and keeps the rest', async () => {
    const holdall = await startHoldall({ database });
    await write(holdall, 'first', 'Lost.');
    await write(holdall, 'second', 'Kept.');
    await queryDirectly(
      holdall.place,
      'UPDATE pages SET sealed = substr(sealed, 1, 40) WHERE key = (SELECT min(key) FROM pages)',
    );
    const { manifest, pages } = await checkedArchive(await exported(holdall));
    expect(pages).toEqual(['second']);
    expect(manifest.omitted).toMatchObject([{ what: 'memory', reason: 'error', count: 1 }]);
  });

  const formats = database === 'sqlite' ? ['zip', 'tar', 'tar.gz'] : ['zip'];
  it.each(formats)('fails whole when its %s cannot be saved', async (format) => {
    const holdall = await startHoldall({ database, settings: { HOLDALL_LOG: 'silent' } });
    await write(holdall, 'page', 'Text.');
    async function bytes(chunks) {
      for await (const _ of chunks) {
        // Lets the streams fill up, as they do before a slow disk.
        await sleep(20);
        throw Object.assign(new Error('full'), { code: 'ENOSPC' });
      }
    }
    await expect(holdall.asOwner(exportTo({ format, bytes }))).rejects.toThrow('ENOSPC');

    const file = join(tempFolder(), 'archive');
    writeFileSync(file, await exported(holdall, {}, format));
    expect((await verified(file)).memory.page_count).toBe(1);
  });
});

it("holds a team's proposals, and is only for its controller", async () => {
  const holdall = await startHoldall();
  const team = await addContext(holdall);
  await team.add('human:bo', 'contributor');
  await write(team, 'plan', 'Ship.');
  const member = await team.connect('human:bo');
  await member.call('memory_propose', { path: 'plan', body: 'Wait.' });
  await member.call('memory_propose', { path: 'idea', body: 'New.', frontmatter: { title: 'I' } });

  const { manifest, files } = await checkedArchive(await exported(team));
  expect(manifest.memory.review_counts).toEqual({ approved: 1, proposed: 1, rejected: 0 });
  expect(String(files['revisions/plan/1.md'])).toContain('Wait.');
  for (const name of ['revisions/plan/1.md', 'memory/idea.md']) {
    expect(String(files[name])).toMatch(
      /review:\s+state: "proposed"\s+generated:\s+by: "human:bo"/,
    );
  }
  await expect(team.as('human:bo', exportTo({}))).rejects.toMatchObject({ code: 'forbidden' });
});

it('encrypts the whole archive or the health profile to every recipient', async () => {
  const holdall = await startHoldall();
  await (await holdall.connect(EVERY_SCOPE)).call('profile_update', HEALTH);
  const identities = [await generateIdentity(), await generateIdentity()];
  const recipients = await Promise.all(identities.map(identityToRecipient));
  const lock = await lockWith({ recipients });
  const whole = await exported(holdall, { lock });
  const partly = await checkedArchive(await exported(holdall, { healthLock: lock }));
  expect(partly.text).not.toContain('walnuts');

  for (const identity of identities) {
    const decrypter = new Decrypter();
    decrypter.addIdentity(identity);
    const { manifest } = await checkedArchive(await decrypter.decrypt(whole));
    expect(manifest.archive_encryption).toMatchObject({ scheme: 'age', recipients });
    const health = partly.files['profile/pcp.health.json.age'];
    expect(await decrypter.decrypt(health, 'text')).toContain('walnuts');
  }
  const refusal = await lockWith({ recipients: identities }).catch((error) => error);
  expect(refusal.code).toBe('invalid_input');
  expect(refusal.message).not.toContain(identities[0]);
});

it('writes a private file or a folder by command, and replaces nothing unasked', async () => {
  const holdall = await startHoldall();
  await write(holdall, 'notes/shed', 'Larch.');
  const { ok, fails } = commandAt(holdall.place);
  const folder = tempFolder();
  const [file, plain] = [join(folder, 'me.pcp.tar.gz.age'), join(folder, 'plain')];

  const passphrase = 'a few unrelated words';
  const place = { ...holdall.place, HOLDALL_ARCHIVE_PASSPHRASE: passphrase };
  expect((await runCommand(place, ['export', file, '--passphrase'])).code).toBe(0);
  expect((await verified(file, { passphrase })).archive_encryption.scheme).toBe('age');
  if (process.platform !== 'win32') {
    expect(statSync(file).mode & 0o777).toBe(0o600);
  }

  await ok('export', plain, '--folder');
  expect((await verified(plain)).coverage).toBe('full');
  const page = join(plain, 'memory/notes/shed.md');
  expect(await fails('export', plain, '--folder')).toContain('exists already');
  expect(await fails('export', page)).toContain('--yes');
  expect(readFileSync(page, 'utf8')).toContain('Larch.');
  expect(await fails('export', join(folder, 'open.zip.age'))).toContain('--passphrase');
  expect(existsSync(join(folder, 'open.zip.age'))).toBe(false);
  expect(readdirSync(folder)).toHaveLength(2);
});

it('spells out a sensitivity that was a default, and lists everybody whom a file names', async () => {
  const holdall = await startHoldall();
  await write(holdall, 'style/voice', 'Brief.');
  await write(holdall, 'open', 'Brief.');
  await holdall.asOwner(movePage, { path: 'open', to: 'style/open' });
  await write(holdall, 'lapsed', 'Gone.', { expires: toUtc(holdall.clock() + DAY) });
  holdall.clock.advance(2 * DAY);
  await sweepContexts(holdall.host);

  const { files, manifest } = await checkedArchive(await exported(holdall));
  expect(String(files['memory/style/voice.md'])).toMatch(/^sensitivity: "?sensitive/m);
  expect(String(files['memory/style/open.md'])).toMatch(/^sensitivity: "?normal/m);
  expect(manifest).toMatchObject({ pcp_version: '0.3', manifest_version: '2' });
  expect(JSON.parse(files['context.json'])).toMatchObject({
    principals: [{ id: 'human:owner' }, { id: 'service:retention' }],
    partitions: [{ name: 'default', access: [] }],
  });
});

it('escapes in frontmatter the characters that a strict YAML reader refuses or changes', async () => {
  const holdall = await startHoldall();
  const odd = 'a\x7f\x85\x9f\u2028\u2029\ufeff\ufffe\uffff\\b';
  const x_odd = { [odd]: odd, 'key\u2028': 1 };
  await write(holdall, 'odd', 'Text.', { x_odd });

  const text = String((await checkedArchive(await exported(holdall))).files['memory/odd.md']);
  expect(text).toMatch(/^[ -~\n]*$/);
  expect(splitFrontmatter(text).data.x_odd).toEqual(x_odd);
});
