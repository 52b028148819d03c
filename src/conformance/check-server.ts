import { SetupError } from '../pcp/errors.ts';
import { PCP_VERSION } from '../pcp/names.ts';
import { toUtc } from '../pcp/time.ts';
import { setAsideInapplicable } from './applicability.ts';
import { CHECKS } from './checks/all.ts';
import { Http, isLoopback } from './client/http.ts';
import { locate } from './client/locate.ts';
import { type CheckOptions, type Role, TOKEN_FLAGS } from './options.ts';
import { countsOf, quoter, type Report, resultsOf } from './report.ts';
import { Run } from './run.ts';
import { Inapplicable, Interrupted, Unchecked } from './stops.ts';

/** A server that has failed to answer this often is not asked any more. */
const MAX_INTERRUPTIONS = 3;

/** Checks any PCP server from outside. Throws `SetupError` where there is nothing to check. */
export async function checkServer(options: CheckOptions): Promise<Report> {
  const quote = quoter(Object.values(options.tokens ?? {}).filter(Boolean));
  const run = await begin(options).catch((error) => {
    const isExplained = error instanceof Unchecked || error instanceof SetupError;
    throw isExplained ? new SetupError(quote(error.message)) : error;
  });
  setAsideInapplicable(run.target, run);
  const interruptions = await performChecks(run).finally(() => run.close());

  const results = resultsOf(run, quote);
  const counts = countsOf(results);
  return {
    pcp_version: PCP_VERSION,
    endpoint: quote(run.target.endpoint.href),
    profile: run.target.context.kind === 'team' ? 'team' : 'personal',
    checked_at: toUtc(Date.now()),
    ok: counts.fail === 0 && interruptions.length === 0,
    interruptions: [...new Set(interruptions)],
    left_behind: [...new Set(run.leftBehind)].map(quote),
    counts,
    results,
  };
}

async function begin(options: CheckOptions): Promise<Run> {
  const { tokens = {}, otherUrl, alsoOrigins = [] } = options;
  const roles = (Object.keys(TOKEN_FLAGS) as Role[]).filter((role) => tokens[role]);
  if (Boolean(otherUrl) !== roles.includes('other')) {
    throw new SetupError('--other-url and --other-token go together');
  }
  const url = parseUrl(options.url);
  const other = otherUrl ? parseUrl(otherUrl) : url;
  if (other.origin !== url.origin) {
    throw new SetupError(`--other-url must be another context at ${url.origin}`);
  }
  if (roles.length > 0 && url.protocol === 'http:' && !isLoopback(url)) {
    throw new SetupError('a token is not sent over plain HTTP; use the https:// URL');
  }
  const malformed = roles.find((role) => !/^[!-~]+$/.test(tokens[role] ?? ''));
  if (malformed) {
    throw new SetupError(`${TOKEN_FLAGS[malformed]} must be the token alone, without spaces`);
  }

  const origins = [url, ...alsoOrigins.map(parseUrl)].map(({ origin }) => origin);
  const http = new Http(origins, options.timeoutMs);
  const run = new Run(http, await locate(http, url), options);
  const { endpoint, context } = run.target;
  if (otherUrl && [endpoint.href, ...context.alternate_endpoints].includes(other.href)) {
    throw new SetupError('--other-url leads to the context that is being checked; name another');
  }
  for (const role of roles) {
    await run.signIn(role);
  }
  return run;
}

function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new SetupError('a URL must be like https://host.example/mcp, without a user or password');
  }
  return url;
}

async function performChecks(run: Run): Promise<string[]> {
  const interruptions: string[] = [];
  for (const { ids, perform } of CHECKS) {
    try {
      if (interruptions.length >= MAX_INTERRUPTIONS) {
        run.gap(ids, 'the run was given up');
      } else if (!ids.every((id) => run.about(id).inapplicable)) {
        await perform(run);
      }
    } catch (error) {
      if (error instanceof Inapplicable) {
        run.inapplicable(ids, error.message);
      } else if (error instanceof Unchecked) {
        run.gap(ids, error.message);
        interruptions.push(...(error instanceof Interrupted ? [error.message] : []));
      } else {
        throw error;
      }
    }
  }
  return interruptions;
}
