import { PassThrough } from 'node:stream';
import { ReadableStream as WebStream } from 'node:stream/web';
import { Cancelled, type Oversight } from '../../access/progress.ts';
import { errorBody } from '../../mcp/results.ts';
import { PcpError } from '../../pcp/errors.ts';
import type { JsonObject } from '../../pcp/json.ts';
import { SECOND } from '../../pcp/time.ts';
import { invalidInput } from '../../pcp/validation.ts';
import type { SiteContext } from '../../web/site.ts';
import { BYTES, JSON_LINES, PASSPHRASE_HEADER } from './route.ts';

const PROGRESS_INTERVAL = SECOND / 4;

/** The body stays unread until the operation asks for it, which is after its checks. */
export function readUpload(c: SiteContext): JsonObject {
  // No form can send this type, and no other site's script without asking first.
  if (c.req.header('content-type') !== BYTES) {
    throw invalidInput([`send the file itself as the body, with Content-Type: ${BYTES}`]);
  }
  async function* content(): AsyncGenerator<Uint8Array> {
    try {
      // The connection must outlive a refusal, to carry it.
      yield* c.env.incoming.iterator({ destroyOnReturn: false });
    } catch {
      throw new Cancelled();
    }
  }
  try {
    const passphrase = c.req.header(PASSPHRASE_HEADER);
    return { content, passphrase: passphrase && decodeURIComponent(passphrase) };
  } catch {
    throw invalidInput([`${PASSPHRASE_HEADER}: must be percent-encoded`]);
  }
}

/**
 * A line of JSON for each report of progress, and the answer as the last line. The status is sent
 * with the first line, so what is refused before then is answered as on any other route.
 */
export function withProgress(
  c: SiteContext,
  work: (progress: Oversight['progress']) => Promise<object>,
): Promise<Response> {
  return new Promise((resolve, reject) => {
    const lines = new PassThrough();
    let sentAt: number | undefined;

    function send(value: object): void {
      if (sentAt === undefined) {
        const headers = { 'Content-Type': JSON_LINES, 'X-Accel-Buffering': 'no' };
        resolve(c.body(WebStream.from(lines) as ReadableStream, 200, headers));
      }
      sentAt = performance.now();
      lines.write(`${JSON.stringify(value)}\n`);
    }

    function report(progress: string): void {
      if (sentAt === undefined || performance.now() - sentAt >= PROGRESS_INTERVAL) {
        send({ progress });
      }
    }

    function fail(error: unknown): void {
      if (sentAt !== undefined && error instanceof PcpError) {
        send(errorBody(error));
      }
      reject(error);
    }

    work(report)
      .then(send, fail)
      .finally(() => lines.end());
  });
}
