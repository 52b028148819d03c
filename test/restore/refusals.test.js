import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { startHoldall } from '../support/holdall.js';
import { storedBytes } from '../support/stored-data.js';
import {
  asFile,
  asFolder,
  descriptor,
  foreignArchive,
  page,
  restore,
  tarOf,
  withArchive,
  zipOf,
} from './archives.js';

const sound = foreignArchive();
const CENTRAL_HEADER = Buffer.from('504b0102', 'hex');

const tarWith = async (entry) => asFile(await tarOf(sound, entry));
const folderWith = (files, adjust) => asFolder(foreignArchive(files, adjust));
const manifestWith = (changes) => folderWith({}, (manifest) => Object.assign(manifest, changes));
const memoryWith = (changes, files = {}) =>
  folderWith(files, ({ memory }) => Object.assign(memory, changes));

/** The zip library mends bad names, so they are put in afterwards. */
async function zipWithName(name) {
  const stand = 'z'.repeat(name.length);
  const zip = await zipOf(sound, { name: stand });
  return asFile(Buffer.from(zip.toString('latin1').replaceAll(stand, name), 'latin1'));
}

/** Sets a number in the directory's record of the last entry, which holds a megabyte. */
async function zipWithField(offset, value) {
  const content = Buffer.alloc(2 ** 20);
  const claim = ({ files }) => Object.assign(files.at(-1), { bytes: value });
  const { filler, ...rest } = foreignArchive({ filler: content }, claim);
  const zip = await zipOf({ ...rest, filler });
  zip.writeUInt32LE(value, zip.lastIndexOf(CENTRAL_HEADER) + offset);
  return asFile(zip);
}

function folderWithLink() {
  const folder = asFolder(sound);
  symlinkSync(join(folder, 'context.json'), join(folder, 'memory', 'link.md'));
  return folder;
}

const CASES = [
  [/"\.\." part/, () => tarWith({ name: '../outside.md' })],
  [/"\.\." part/, () => zipWithName('memory/../../b.md')],
  [/absolute path/, () => tarWith({ name: '/outside.md' })],
  [/absolute path/, () => zipWithName('C:/outside.md')],
  [/backslash/, () => zipWithName('memory\\b.md')],
  [/link or a device/, () => tarWith({ name: 'b', type: 'symlink', linkname: 'context.json' })],
  [/link or a device/, () => tarWith({ name: 'b', type: 'link', linkname: 'context.json' })],
  [/link or a device/, () => tarWith({ name: 'b', type: 'fifo' })],
  [
    /link or a device/,
    async () => asFile(await zipOf(sound, { name: 'b', type: 'symlink', linkname: 'a' })),
  ],
  [/link or a device/, folderWithLink],
  [/in it twice/, () => tarWith({ name: './memory/a.md' })],
  [/in it twice/, () => zipWithName('memory/a.md')],
  [/decompression bomb/, () => zipWithField(24, 2 ** 31)],
  [/larger than it claims|damaged/, () => zipWithField(24, 10)],
  [/overlaps another/, () => zipWithField(42, 0)],
  [
    /decompression bomb/,
    () => asFile(Buffer.concat(Array(40).fill(gzipSync(Buffer.alloc(2 ** 23))))),
  ],
  [/cut short/, async () => asFile((await zipOf(sound)).subarray(0, -40))],
  [/manifest's hash/, () => asFolder({ ...sound, 'memory/a.md': page('Avocados') })],
  [/the manifest says/, () => asFolder({ ...sound, 'memory/a.md': page('Figs') })],
  [/not listed/, () => asFolder({ ...sound, 'memory/b.md': page('Figs') })],
  [
    /listed but missing/,
    () => folderWith({}, ({ files }) => files.push({ ...files[0], path: 'b' })),
  ],
  [/listed twice/, () => folderWith({}, ({ files }) => files.push(files[0]))],
  [/only in case/, async () => asFile(await tarOf(foreignArchive({ 'memory/A.md': page('') })))],
  [/"0.4".*reads "0.3"/, () => manifestWith({ pcp_version: '0.4' })],
  [/credentials_included/, () => manifestWith({ credentials_included: true })],
  [/is partial/, () => manifestWith({ coverage: 'partial' })],
  [/page_count is 2/, () => memoryWith({ page_count: 2 })],
  [/sensitive_page_count is 1/, () => memoryWith({ sensitive_page_count: 1 })],
  [/review_counts.approved is 0/, () => memoryWith({ review_counts: {} })],
  [/partition_counts.default is 3/, () => memoryWith({ partition_counts: { default: 3 } })],
  [/but missing/, () => memoryWith({ history: [{ file: 'history/a/1.md', page: 'a' }] })],
  [
    /its page is missing/,
    () =>
      memoryWith(
        { history: [{ file: 'history/b/1.md', page: 'b' }] },
        { 'history/b/1.md': page('') },
      ),
  ],
  [/valid page path/, () => folderWith({ 'memory/b.txt': page('') })],
  [/frontmatter block/, () => folderWith({ 'memory/b.md': 'Bare' })],
  [/byte order mark/, () => folderWith({ 'memory/b.md': `\uFEFF${page('')}` })],
  [/repeats a key/, () => folderWith({ 'memory/b.md': page('', 'title: Again\n') })],
  [/partition attic/, () => folderWith({ 'memory/b.md': page('', 'partition: attic\n') })],
  [
    /names human:eve/,
    () => folderWith({ 'memory/b.md': page('', 'source: {principal: "human:eve"}\n') }),
  ],
  [
    /id of another/,
    () => folderWith({ 'memory/b.md': page('', 'id: x\n'), 'memory/c.md': page('', 'id: x\n') }),
  ],
  [
    /pcp.legal.json.*reserves/,
    () =>
      folderWith({ 'profile/pcp.legal.json': '{}' }, ({ profile }) => {
        profile.extensions = [{ namespace: 'pcp.legal', path: 'profile/pcp.legal.json' }];
      }),
  ],
  [/log.jsonl, entry 1/, () => folderWith({ 'audit/log.jsonl': '{"id":"1"}\n' })],
  [/context.json.*"default"/, () => folderWith({ 'context.json': descriptor({ partitions: [] }) })],
  [
    /profile\/core.json/,
    () =>
      folderWith({ 'profile/core.json': '{"name":5}' }, (manifest) =>
        Object.assign(manifest, { profile: { type: 'core', path: 'profile/core.json' } }),
      ),
  ],
];

it('refuses unsafe, damaged and invalid archives by their cause, with nothing written', async () => {
  const holdall = await startHoldall();
  const before = await storedBytes(holdall.place);
  for (const [at, [cause, make]] of CASES.entries()) {
    await expect.soft(restore(holdall, await make()), `case ${at}`).rejects.toThrow(cause);
  }
  expect((await storedBytes(holdall.place)).equals(before)).toBe(true);
});

it('reads an archive that was unpacked and packed again, in a folder and with litter', async () => {
  const repacked = {
    ...Object.fromEntries(
      Object.entries(sound).map(([name, bytes]) => [`Noor's export/${name}`, bytes]),
    ),
    "__MACOSX/Noor's export/._manifest.json": 'x',
    "Noor's export/memory/.DS_Store": 'x',
  };
  const tar = await tarOf(repacked, { name: './', type: 'directory' });
  for (const path of [
    asFolder(repacked),
    asFile(await zipOf(repacked)),
    asFile(tar),
    asFile(gzipSync(tar)),
  ]) {
    const { pages, notes } = await withArchive(path, {}, (archive) => archive);
    expect(pages.map((found) => found.path)).toEqual(['a']);
    expect(notes.join()).toContain('other servers need them at the top');
  }
});
