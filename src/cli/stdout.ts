const writeToStdout = process.stdout.write.bind(process.stdout);

/** Keeps stdout for results and JSON-RPC: whatever else is printed, by anyone, goes to stderr. */
export function reserveStdout(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr);
  // Failures reach `writeResult`'s caller. As events, they would crash the process.
  process.stdout.on('error', () => {});
  process.stderr.on('error', () => {});
}

/** Resolves once the text has left the process. A reader that has gone, like `head`, is no fault. */
export function writeResult(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    writeToStdout(text, (error?: NodeJS.ErrnoException | null) => {
      const readerLeft = ['EPIPE', 'ECONNRESET', 'ERR_STREAM_DESTROYED'].includes(
        error?.code ?? '',
      );
      if (error && !readerLeft) {
        reject(error);
      } else {
        resolve();
      }
    });
  });
}
