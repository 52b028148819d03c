import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { ZipFile } from 'yazl';
import { examineArchive } from '../../../src/cli/conformance/examine-archive.ts';
import { writePage } from '../../../src/memory/write-page.ts';
import { exportTo } from '../../../src/portability/export/direct.ts';
import { runCommand } from '../../support/command.js';
import { tempFolder } from '../../support/places.js';
import { onDocument } from './breaking.js';
import { faultsOf, idsWith, startPersonal } from './subjects.js';

async function exportOf(holdall) {
  for (const body of ['Short sentences.', 'Shorter.']) {
    await holdall.asOwner(writePage, { path: 'style/mail', body, frontmatter: { title: 'Mail' } });
  }
  const file = join(tempFolder(), 'export.tar');
  const bytes = async (chunks) => writeFileSync(file, await buffer(chunks));
  await holdall.asOwner(exportTo({ format: 'tar', bytes }));
  return file;
}

it('reports as JSON with a token from the environment, and opens no data folder', async () => {
  const { url, tokens, holdall } = await startPersonal();
  const place = { HOLDALL_DATA: tempFolder(), HOLDALL_CHECK_TOKEN: tokens.main };
  const archive = await exportOf(holdall);

  const ran = await runCommand(place, ['conformance', url, '--archive', archive, '--json']);

  expect(ran).toMatchObject({ code: 0, stderr: '' });
  expect(idsWith(JSON.parse(ran.stdout), 'pass')).toEqual(
    expect.arrayContaining(['AUD-02', 'EXP-05', 'EXP-07', 'EXP-10', 'EXP-15', 'CTX-01']),
  );
  expect(readdirSync(place.HOLDALL_DATA)).toEqual([]);
});

it("fails on a MUST, prints a server's words as text, and keeps HOLDALL_TOKEN home", async () => {
  const { url, proxy } = await startPersonal();
  proxy.fault = onDocument(/pcp\.json/, (json) => {
    json.authorization_server = '\u001b[2J\nDISC-99 pass';
  });

  const { code, stdout, stderr } = await runCommand({ HOLDALL_TOKEN: 'mine' }, [
    'conformance',
    url,
  ]);

  expect(code).toBe(1);
  expect(stderr).toMatch(/^holdall: these requirements are not met: DISC-02, DISC-11\..*\n$/);
  expect(stdout).toMatch(/^FAIL DISC-11 .*\\u001b\[2J DISC-99 pass/m);
  expect(stdout).toMatch(/^AUD-02 +not checked +.*\(needs --token\)$/m);
  expect(stdout).not.toContain('\u001b');
  expect(proxy.requests.filter(({ token }) => token === 'mine')).toEqual([]);
});

it('blames the server for a damaged archive, and not for a missing one', async () => {
  const { check, holdall } = await startPersonal();
  const file = await exportOf(holdall);
  writeFileSync(file, readFileSync(file, 'latin1').replace('Shorter.', 'Changed.'), 'latin1');

  const report = await check({ tokens: {}, archive: await examineArchive(file, {}) });

  expect(faultsOf(report)).toEqual([expect.stringMatching(/^EXP-10: .*manifest's hash/)]);
  expect(idsWith(report, 'pass').filter((id) => id.startsWith('EXP'))).toEqual([]);
  const zip = new ZipFile();
  zip.addBuffer(Buffer.from('{}'), 'wrapper/manifest.json');
  zip.end();
  writeFileSync(file, await buffer(zip.outputStream));
  const wrapped = await check({ tokens: {}, archive: await examineArchive(file, {}) });
  expect(idsWith(wrapped, 'fail')).toEqual(['EXP-05']);
  await expect(examineArchive(`${file}.gone`, {})).rejects.toThrow(/does not exist/);
});
