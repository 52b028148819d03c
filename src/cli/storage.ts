import { type Settings, sqliteFileOf } from '../host/settings.ts';

/** Where the data lies, fit to be shown. A password may also hide in a URL's query. */
export function describeDatabase({ databaseUrl, dataFolder }: Settings): string {
  if (!databaseUrl) {
    return sqliteFileOf({ dataFolder });
  }
  if (!URL.canParse(databaseUrl)) {
    return 'PostgreSQL';
  }
  const { protocol, username, host, pathname } = new URL(databaseUrl);
  return `${protocol}//${username && `${username}@`}${host}${pathname}`;
}
