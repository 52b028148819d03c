import { Readable } from 'node:stream';
import type { Context } from 'hono';
import type { Download } from '../portability/stored-files.ts';

/** A stored file, which a browser must save and never show: it may be anybody's HTML. */
export function attachment(c: Context, { name, bytes, sha256, content }: Download): Response {
  const source = Readable.from(content, { objectMode: false });
  const body = Readable.toWeb(source, { strategy: { highWaterMark: 1 } });
  return c.body(body as ReadableStream, 200, {
    'Content-Type': 'application/octet-stream',
    'Content-Length': String(bytes),
    'Content-Disposition': dispositionOf(name),
    'Repr-Digest': `sha-256=:${Buffer.from(sha256, 'hex').toString('base64')}:`,
    'Cache-Control': 'no-store',
    'X-Content-Type-Options': 'nosniff',
  });
}

/** RFC 6266: a plain name for older clients, and the exact one for the others. */
function dispositionOf(name: string): string {
  const exact = encodeURIComponent(name.toWellFormed()).replace(
    /['()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return `attachment; filename="${name.replace(/[^\w.-]/g, '_')}"; filename*=UTF-8''${exact}`;
}
