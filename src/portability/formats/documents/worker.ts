import { parentPort } from 'node:worker_threads';
import { invalid } from '../../import/unreadable.ts';

export interface Reading {
  text: string;
  title?: string;
  /** What the text lacks. */
  note?: string;
}

// The libraries are large, so each is loaded when its first file is met.
const PARSERS = {
  pdf: async () => (await import('./pdf.ts')).readPdf,
  docx: async () => (await import('./docx.ts')).readDocx,
  html: async () => (await import('./html.ts')).readHtml,
  csv: async () => (await import('./csv.ts')).readCsv,
};

export interface Job {
  kind: keyof typeof PARSERS;
  bytes: Uint8Array;
}

export type Reply = Reading | { fault: string };

async function answer({ kind, bytes }: Job): Promise<Reply> {
  try {
    const parse = await PARSERS[kind]();
    return await parse(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  } catch (cause) {
    return { fault: invalid(kind, cause).message };
  }
}

parentPort?.on('message', async (job: Job) => parentPort?.postMessage(await answer(job)));
