import { ResourceNotFoundError, Server } from '@modelcontextprotocol/server';
import type { Host } from '../host/host.ts';
import { VERSION } from '../host/version.ts';
import { PCP_EXTENSION } from '../pcp/discovery.ts';
import { PcpError } from '../pcp/errors.ts';
import { PCP_VERSION } from '../pcp/names.ts';
import { MINUTE } from '../pcp/time.ts';
import { callTool } from './call-tool.ts';
import { complete } from './completion.ts';
import { confirmationOf } from './confirmation.ts';
import { instructionsFor } from './instructions.ts';
import { getPrompt, listPrompts } from './prompts/operations.ts';
import { type Authenticate, answer, oversightOf } from './requests.ts';
import { listResources, listTemplates } from './resources/list.ts';
import { readResource } from './resources/read.ts';
import { errorResult } from './results.ts';
import { serveLegacySubscriptions, type WatchList } from './subscriptions/legacy.ts';
import { answerToolList } from './toolset.ts';

const SERVER_INFO = { name: 'holdall', title: 'Holdall', version: VERSION };

/** What is listed depends on the token, so no shared cache may keep it (PCP §6.6). */
const PRIVATE_CACHE = { cacheScope: 'private', ttlMs: MINUTE } as const;
/** Content is not kept at all, so that a deletion or a revocation holds at once. */
const NO_CACHE = { cacheScope: 'private', ttlMs: 0 } as const;

const CACHE_HINTS = {
  'server/discover': PRIVATE_CACHE,
  'tools/list': PRIVATE_CACHE,
  'prompts/list': PRIVATE_CACHE,
  'resources/templates/list': PRIVATE_CACHE,
  'resources/list': NO_CACHE,
  'resources/read': NO_CACHE,
};

/** What the transport and the revision allow. The server advertises no more than that. */
export interface Connection {
  /** How changes reach the client: by `subscriptions/listen`, as before 2026-07-28, or not. */
  notifications: 'listen' | 'legacy' | 'none';
  /** Whether progress can be sent ahead of an answer. */
  canStream: boolean;
  discoveryUrl?: string;
  /** Spares a tool call the look-up that the instructions need. */
  onlyCallsTool?: boolean;
}

interface Serving {
  server: Server;
  host: Host;
  authenticate: Authenticate;
  canStream: boolean;
  watchList?: WatchList;
}

/**
 * An MCP server for one HTTP request or one stdio connection. `authenticate` runs for every request.
 *
 * This is the SDK's low-level server: the high-level one would answer bad arguments itself,
 * without PCP's codes and without an audit entry.
 */
export async function createMcpServer(
  host: Host,
  authenticate: Authenticate,
  { notifications, canStream, discoveryUrl, onlyCallsTool }: Connection,
): Promise<Server> {
  const caller = await authenticate();
  const pcp = {
    [PCP_EXTENSION]: { pcp_version: PCP_VERSION, ...(discoveryUrl && { discovery: discoveryUrl }) },
  };
  const list = notifications === 'none' ? {} : { listChanged: true };
  const server = new Server(SERVER_INFO, {
    capabilities: {
      tools: list,
      prompts: list,
      resources: notifications === 'none' ? {} : { ...list, subscribe: true },
      completions: {},
      extensions: pcp,
      // Revisions before 2026-07-28 look for extensions here.
      experimental: pcp,
    },
    instructions: onlyCallsTool ? undefined : await instructionsFor(host, caller),
    cacheHints: CACHE_HINTS,
  });

  const watchList =
    notifications === 'legacy' ? serveLegacySubscriptions(server, host, authenticate) : undefined;
  const serving = { server, host, authenticate, canStream, watchList };
  serveTools(serving);
  serveResources(serving);
  servePrompts(serving);
  return server;
}

function serveTools({ server, host, authenticate, canStream, watchList }: Serving): void {
  server.setRequestHandler('tools/list', () =>
    answer(authenticate, async (caller) => {
      await watchList?.(caller, { kind: 'tools_list_changed' });
      return { tools: await answerToolList(host, caller) };
    }),
  );

  server.setRequestHandler('tools/call', async ({ params }, request) => {
    try {
      return await callTool(host, await authenticate(), {
        name: params.name,
        args: params.arguments ?? {},
        oversight: oversightOf(request, canStream),
        confirmation: confirmationOf(server, request),
      });
    } catch (error) {
      if (error instanceof PcpError) {
        return errorResult(error);
      }
      throw error;
    }
  });
}

function serveResources({ server, host, authenticate, canStream, watchList }: Serving): void {
  server.setRequestHandler('resources/list', ({ params }, request) =>
    answer(authenticate, async (caller) => {
      await watchList?.(caller, { kind: 'resources_list_changed' });
      return host.runner.run(caller, listResources, params ?? {}, oversightOf(request, canStream));
    }),
  );

  server.setRequestHandler('resources/templates/list', () =>
    answer(authenticate, async (caller) => ({ resourceTemplates: listTemplates(caller) })),
  );

  server.setRequestHandler('resources/read', ({ params: { uri } }) =>
    answer(authenticate, (caller) =>
      host.runner.run(caller, readResource, { uri }).catch((error: PcpError) => {
        throw error.code === 'not_found'
          ? new ResourceNotFoundError(uri, `${error.code}: ${error.message}`)
          : error;
      }),
    ),
  );

  server.setRequestHandler('completion/complete', ({ params }) =>
    answer(authenticate, (caller) => complete(host, caller, params)),
  );
}

function servePrompts({ server, host, authenticate, watchList }: Serving): void {
  server.setRequestHandler('prompts/list', () =>
    answer(authenticate, async (caller) => {
      await watchList?.(caller, { kind: 'prompts_list_changed' });
      return { prompts: listPrompts(caller) };
    }),
  );

  server.setRequestHandler('prompts/get', ({ params }) =>
    answer(authenticate, (caller) => host.runner.run(caller, getPrompt, params)),
  );
}
