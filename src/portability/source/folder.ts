import { createReadStream } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { sep } from 'node:path';
import { decodeName, sizedFile, tidy } from './entries.ts';
import { checkEntryCount, checkUnpackedSize } from './limits.ts';
import type { Source, SourceFile } from './source.ts';

/** Paths stay bytes, so that a name in an old encoding can still be opened. */
export async function listFolder(root: string): Promise<Pick<Source, 'files' | 'passedOver'>> {
  const files: SourceFile[] = [];
  const passedOver: { name: string; reason: string }[] = [];
  const totals = { entries: 0, bytes: 0 };

  async function visit(path: Buffer, name: string): Promise<void> {
    const stats = await lstat(path);
    if (stats.isDirectory()) {
      await visitAll(path, `${name}/`);
    } else if (stats.isFile()) {
      totals.bytes += stats.size;
      const facts = { name, bytes: stats.size, modified: Math.floor(stats.mtimeMs) };
      files.push(sizedFile(facts, () => createReadStream(path)));
    } else {
      passedOver.push({ name, reason: 'it is a link or a device' });
    }
  }

  async function visitAll(folder: Buffer, prefix: string): Promise<void> {
    for (const raw of await readdir(folder, { encoding: 'buffer' })) {
      const name = prefix + decodeName(raw);
      await visit(Buffer.concat([folder, Buffer.from(sep), raw]), name).catch((error) => {
        if (!error.syscall) {
          throw error;
        }
        passedOver.push({ name, reason: `it cannot be read (${error.code})` });
      });
      totals.entries += 1;
      checkEntryCount(totals.entries);
      checkUnpackedSize(totals.bytes);
    }
  }

  await visitAll(Buffer.from(root), '');
  return { files: tidy(files), passedOver };
}
