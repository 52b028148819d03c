import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Manifest } from '../../pcp/manifest.ts';

const FILES_PER_PIECE = 1000;

/** No string holds a line break, so this indentation occurs only at the top level. */
const OPENING = '\n  "files": [';
const CLOSING = '\n  ]';

/** The manifest as JSON, in pieces, since spelling out a long list at once would stall other calls. */
export async function manifestText(manifest: Manifest): Promise<Buffer[]> {
  const [head, tail] = JSON.stringify({ ...manifest, files: [] }, null, 2).split(`${OPENING}]`);
  const pieces = [Buffer.from(`${head}${OPENING}`)];
  for (let start = 0; start < manifest.files.length; start += FILES_PER_PIECE) {
    await nextTurn();
    const files = manifest.files.slice(start, start + FILES_PER_PIECE);
    const text = JSON.stringify({ files }, null, 2);
    const items = text.slice(`{${OPENING}`.length, text.lastIndexOf(CLOSING));
    pieces.push(Buffer.from(start === 0 ? items : `,${items}`));
  }
  return [...pieces, Buffer.from(`${CLOSING}${tail}\n`)];
}
