import { type Caller, lacksScopes } from '../access/caller.ts';
import type { Operation } from '../access/operation.ts';
import type { Host, Services } from '../host/host.ts';
import type { PcpError } from '../pcp/errors.ts';
import { isJsonObject, type JsonObject } from '../pcp/json.ts';
import { asksForPath } from './completion.ts';
import { getPrompt } from './prompts/operations.ts';
import { completePath } from './resources/list.ts';
import { readResource } from './resources/read.ts';
import { subscribe } from './subscriptions/topics.ts';
import { findAnyTool } from './toolset.ts';

/**
 * Audits each call in a JSON-RPC message or batch that the token can never make, and gives one
 * refusal that names every scope they need. HTTP answers it with a 403 (PCP §3.5).
 */
export async function refuseForScopes(
  host: Host,
  caller: Caller,
  body: unknown,
): Promise<PcpError | undefined> {
  const needed = new Set<string>();
  for (const message of Array.isArray(body) ? body : [body]) {
    if (!isJsonObject(message)) {
      continue;
    }
    const { operation, input } = await intentOf(host, caller, message);
    const refusal = operation?.admit(caller, input);
    if (operation && refusal?.details.requiredScopes) {
      await host.runner.refuse(caller, operation, refusal);
      for (const scope of refusal.details.requiredScopes) {
        needed.add(scope);
      }
    }
  }
  return needed.size > 0 ? lacksScopes([...needed]) : undefined;
}

interface Intent {
  operation?: Operation<unknown, unknown, Services>;
  input?: unknown;
}

async function intentOf(host: Host, caller: Caller, message: JsonObject): Promise<Intent> {
  const params = isJsonObject(message.params) ? message.params : {};
  switch (message.method) {
    case 'tools/call':
      return {
        operation: (await findAnyTool(host, caller, String(params.name)))?.operation,
        input: params.arguments,
      };
    case 'resources/read':
      return { operation: readResource, input: params };
    case 'prompts/get':
      return { operation: getPrompt, input: params };
    case 'subscriptions/listen':
      return { operation: subscribe, input: params.notifications };
    case 'completion/complete':
      return asksForPath(params) ? { operation: completePath } : {};
    default:
      return {};
  }
}
