/** SQLite's second code is for its shared memory file, and the last is PostgreSQL's. */
const OF_DATABASES = ['SQLITE_FULL', 'SQLITE_IOERR_SHMSIZE', '53100'];
const OF_FILES = ['ENOSPC', 'EDQUOT'];

/** What to tell a person, if `error` comes of a full disk. */
export function explainFullDisk(error: unknown): string | undefined {
  const code = error instanceof Error && 'code' in error ? String(error.code) : '';
  if (![...OF_DATABASES, ...OF_FILES].includes(code)) {
    return undefined;
  }
  const disk = OF_FILES.includes(code) ? 'this was written to' : 'holds the database';
  return `the disk that ${disk} is full (${code}); free some space and try again`;
}
