import type { IncomingMessage } from 'node:http';
import { MAX_REQUEST_BYTES } from '../pcp/limits.ts';

const utf8 = new TextDecoder('utf-8', { fatal: true });

export type JsonBody = { value: unknown } | { problem: 'too_large' | 'not_json' };

/** Bytes that are not UTF-8 are refused: decoding them anyway would store mangled text. */
export async function readJsonBody(request: IncomingMessage): Promise<JsonBody> {
  const bytes = await readUpTo(request, MAX_REQUEST_BYTES);
  if (!bytes) {
    return { problem: 'too_large' };
  }
  try {
    return { value: JSON.parse(utf8.decode(bytes)) };
  } catch {
    return { problem: 'not_json' };
  }
}

function readUpTo(request: IncomingMessage, limit: number): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limit) {
        chunks.push(chunk);
      } else {
        resolve(undefined);
      }
    });
    request.on('end', () => resolve(Buffer.concat(chunks)));
    // The client hung up, and nobody is left to read the refusal.
    request.on('error', () => resolve(undefined));
  });
}
