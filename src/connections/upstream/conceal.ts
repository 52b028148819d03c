import type { Connection, Credentials } from '../../store/context/connection-shapes.ts';

/** A shorter value, such as "true", would be found in innocent text. */
const MIN_SECRET_LENGTH = 8;

/** People put keys in URLs. Any part of a path or a query that is this long may be one. */
export const KEY_IN_URL = /[^/?&=]{16,}/g;

/** Takes a connection's credentials out of a text from its server, which may repeat them. */
export type Conceal = (text: string) => string;

export function concealerOf({ source }: Connection, credentials: Credentials): Conceal {
  const { headers = {}, env = {}, oauth } = credentials;
  const secrets = [
    ...Object.values(headers).map((value) => value.replace(/^\w+ +/, '')),
    ...Object.values(env),
    ...(oauth ? [oauth.accessToken, oauth.refreshToken ?? ''] : []),
    ...(source.type === 'remote' ? keysIn(new URL(source.url)) : []),
  ];
  const spellings = secrets
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
  return (text) => spellings.reduce((rest, secret) => rest.replaceAll(secret, '[withheld]'), text);
}

function keysIn({ pathname, search, searchParams }: URL): string[] {
  return [pathname, search, ...searchParams.values()].flatMap(
    (text) => text.match(KEY_IN_URL) ?? [],
  );
}
