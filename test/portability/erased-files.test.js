import { expect, it } from 'vitest';
import { writePage } from '../../src/memory/write-page.ts';
import { createErasure } from '../../src/portability/erasure/operations.ts';
import { importerFor } from '../import/samples.js';
import { asFolder, descriptor, exported, foreignArchive, restore } from '../restore/archives.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { recoverableText } from '../support/recovery.js';
import { queryDirectly } from '../support/stored-data.js';
import { addContext } from '../support/team.js';

const CANARY = 'zqxjkvw';

/** As with a PDF or a DOCX, a search of these bytes does not find the text. */
const opaque = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

async function originalsOf(target) {
  const { originals = [] } = JSON.parse(
    (await exported(target))['extensions/holdall.files/index.json'] ?? '{}',
  );
  return originals.map(({ name }) => name);
}

it('erases the document that an earlier version came from, and none that was clean', async () => {
  const holdall = await startHoldall();
  const { files } = importerFor(holdall.asOwner);
  const edit = (name, body) => holdall.asOwner(writePage, { path: `documents/${name}`, body });
  await files({ 'edited.txt': opaque(`A ${CANARY}`), 'replaced.txt': opaque(`B ${CANARY}`) });
  await files({ 'clean.txt': 'Clean', 'replaced.txt': 'Newer' }, { on_conflict: 'replace' });
  await edit('edited.txt', 'Struck out');
  await edit('clean.txt', `Added ${CANARY}`);
  await edit('clean.txt', 'Clean again');

  await holdall.asOwner(createErasure, { subject: CANARY });

  expect(await originalsOf(holdall)).toEqual(['clean.txt', 'replaced.txt']);
});

it("keeps the original of an erased page's twin", async () => {
  const holdall = await startHoldall();
  await importerFor(holdall.asOwner).files({ 'lease.txt': 'Rent', 'copy.txt': 'Rent' });
  await holdall.asOwner(createErasure, { paths: ['documents/copy.txt'] });
  expect(await originalsOf(holdall)).toEqual(['lease.txt']);
});

it('erases the document of a pending revision, which no import brings back', async () => {
  const team = await addContext(await startHoldall());
  const { files } = importerFor(team.asOwner);
  const newer = { 'plan.txt': opaque(CANARY) };
  await files({ 'plan.txt': 'Agreed' }, { approve_all: true });
  expect((await files(newer)).counts).toEqual({ revised: 1 });

  await team.asOwner(createErasure, { subject: CANARY });

  expect(await originalsOf(team)).toEqual(['plan.txt']);
  expect((await files(newer)).counts).toEqual({ skipped_erased: 1 });
});

it('erases an upload that was cut off before its page was stored', async () => {
  const holdall = await startHoldall();
  await importerFor(holdall.asOwner).files({ 'saved.html': `<!-- ${CANARY} -->Plain` });
  await queryDirectly(holdall.place, 'UPDATE files SET sealed = NULL, page_key = NULL');
  expect(await recoverableText(holdall.place)).toContain(CANARY);

  await holdall.asOwner(createErasure, { subject: CANARY });

  expect(await recoverableText(holdall.place)).not.toContain(CANARY);
});

it.each(['member', 'bucket', 'profile'])(
  "erases a %s's text from the copies that a restore kept",
  async (where) => {
    const textOf = (place) => (place === where ? CANARY : 'Plain');
    const holdall = await startHoldall();
    const files = {
      'context.json': descriptor({
        principals: [
          { id: 'human:noor', status: 'active' },
          { id: 'agent:old', status: 'removed', display_name: textOf('member') },
        ],
        partitions: [{ name: 'default', access: [], description: textOf('bucket') }],
        x_theirs: 'stays',
      }),
      'profile/core.json': `{"pcp_version":"0.3","name":"Noor","interests":["${textOf('profile')}"]}`,
    };
    const archive = foreignArchive(files, (manifest) => {
      manifest.profile = { type: 'core', path: 'profile/core.json' };
    });
    const client = await holdall.connect([...EVERY_SCOPE, 'erase:write']);
    await restore(holdall, asFolder(archive));

    await (where === 'member'
      ? holdall.asOwner(createErasure, { principal: 'agent:old' })
      : client.call('erase_request', { subject: CANARY, dry_run: false }));

    expect(await recoverableText(holdall.place)).not.toContain(CANARY);
    expect(JSON.parse((await exported(holdall))['context.json']).x_theirs).toBe('stays');
  },
);
