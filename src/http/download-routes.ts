import { Hono } from 'hono';
import type { Host } from '../host/host.ts';
import { PcpError } from '../pcp/errors.ts';
import { followExportLink } from '../portability/export/held/for-clients.ts';
import { DOWNLOAD_PATH, isGenuine, parseLink } from '../portability/export/held/link.ts';
import { addressOf, throttle } from '../web/limits.ts';
import type { SiteEnv } from '../web/site.ts';
import { answerFailure } from './api/routes.ts';
import { attachment } from './attachment.ts';

const REQUESTS_PER_MINUTE = 60;

/** Where the link from `export_create` leads. It needs no sign-in: its key is the authority. */
export function downloadRoutes(host: Host): Hono<SiteEnv> {
  const limitAddress = throttle(host, 'downloads', REQUESTS_PER_MINUTE);
  const routes = new Hono<SiteEnv>();

  routes.get(DOWNLOAD_PATH, async (c) => {
    c.header('Cache-Control', 'no-store');
    await limitAddress(addressOf(c));
    const key = c.req.query('key') ?? '';
    const link = parseLink(key);
    const maker = link && (await host.gate.byGrant(link.grantId, 'export'));
    const caller = link && maker && (await host.gate.unlock(maker, link.secret));
    // Ahead of the runner, so that a stranger cannot write to the access log.
    if (!link || !caller || !isGenuine(caller, link, key) || link.expiresAt <= host.clock()) {
      throw new PcpError('not_found', 'this link has ended or is incomplete; export again');
    }
    const { context } = caller;
    const keys = context.isLocked ? await host.custody.suspendedKeysOf(context) : caller.keys;
    const input = { id: link.exportId };
    return attachment(c, await host.runner.run({ ...caller, keys }, followExportLink, input));
  });

  routes.onError(answerFailure);
  return routes;
}
