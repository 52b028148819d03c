import type { Caller } from '../access/caller.ts';
import { lacksScopes } from '../access/caller.ts';
import type { Host } from '../host/host.ts';
import type { PcpError } from '../pcp/errors.ts';
import { isJsonObject } from '../pcp/json.ts';
import { findTool } from './toolset.ts';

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
    if (!isJsonObject(message) || message.method !== 'tools/call') {
      continue;
    }
    const params = isJsonObject(message.params) ? message.params : {};
    const operation = findTool(String(params.name))?.operation;
    const refusal = operation?.admit(caller, params.arguments);
    if (operation && refusal?.details.requiredScopes) {
      await host.runner.refuse(caller, operation, refusal);
      for (const scope of refusal.details.requiredScopes) {
        needed.add(scope);
      }
    }
  }
  return needed.size > 0 ? lacksScopes([...needed]) : undefined;
}
