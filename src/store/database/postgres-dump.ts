import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SetupError } from '../../pcp/errors.ts';

export async function dumpPostgres(url: string, schema: string, folder: string): Promise<void> {
  const target = new URL(url);
  // Other users of the machine can read a process's arguments, but not its environment.
  const password = target.searchParams.get('password') ?? decodeURIComponent(target.password);
  target.password = '';
  target.searchParams.delete('password');
  // PostgreSQL's own URLs do not read "+" as a space.
  target.search = target.search.replaceAll('+', '%20');

  const file = join(folder, 'holdall.dump');
  await writeFile(file, '', { mode: 0o600 });
  const options = ['--format=custom', '--no-password', `--file=${file}`, `--dbname=${target}`];
  try {
    await promisify(execFile)(
      'pg_dump',
      [...options, `--schema="${schema.replaceAll('"', '""')}"`],
      {
        env: { ...process.env, ...(password && { PGPASSWORD: password }) },
      },
    );
  } catch (cause) {
    const { code, stderr } = cause as NodeJS.ErrnoException & { stderr?: string };
    throw new SetupError(
      code === 'ENOENT'
        ? "A backup of PostgreSQL needs pg_dump. Install PostgreSQL's client programs, or use " +
            "your provider's backups and keep the master key with them."
        : `pg_dump failed: ${stderr?.trim() || code}`,
    );
  }
}
