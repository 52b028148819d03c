import type { JSON_LINES, PASSPHRASE_HEADER } from '../../../src/http/api/route.ts';
import { readAnswer, UNREACHABLE, urlOf } from './client.ts';
import type { Input, Output } from './types.ts';

const LINES: typeof JSON_LINES = 'application/x-ndjson';
const PASSPHRASE: typeof PASSPHRASE_HEADER = 'Archive-Passphrase';

export type ImportOptions = Omit<Input<'POST /imports'>, 'name' | 'content'>;
export type Imported = Output<'POST /imports'>;

function lastLine(text: string): string {
  return text.trimEnd().split('\n').at(-1) ?? '';
}

/** Sends a file as it is read from disk. Only XMLHttpRequest tells how much of it has gone. */
export async function uploadFile(
  handle: string,
  address: 'POST /imports' | 'POST /restore',
  file: File,
  { passphrase, ...options }: ImportOptions,
  onProgress: (text: string) => void,
): Promise<Imported> {
  const request = new XMLHttpRequest();
  request.open('POST', urlOf(handle, address, { ...options, name: file.name }));
  request.setRequestHeader('Content-Type', 'application/octet-stream');
  request.setRequestHeader('Accept', LINES);
  if (passphrase) {
    request.setRequestHeader(PASSPHRASE, encodeURIComponent(passphrase));
  }
  request.upload.onprogress = ({ loaded, total }) =>
    onProgress(`Sending: ${Math.floor((100 * loaded) / Math.max(total, 1))}%`);
  request.onprogress = () => {
    const line = lastLine(request.responseText);
    if (/^\{"progress":.*"\}$/.test(line)) {
      onProgress(JSON.parse(line).progress);
    }
  };

  await new Promise((resolve, reject) => {
    request.onload = resolve;
    request.onerror = () => reject(UNREACHABLE);
    request.send(file);
  });
  // A failure after the first line of progress comes with the status 200.
  const line = lastLine(request.responseText);
  const answer = readAnswer<Partial<Imported>>(
    line.startsWith('{"error"') ? 400 : request.status,
    line,
  );
  if (!answer.report) {
    throw UNREACHABLE;
  }
  return answer as Imported;
}
