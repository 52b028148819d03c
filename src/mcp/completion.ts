import type { CompleteRequestParams, CompleteResult } from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.ts';
import type { Host } from '../host/host.ts';
import { isJsonObject, type JsonObject } from '../pcp/json.ts';
import { completePath } from './resources/list.ts';
import { PATH_TEMPLATE } from './resources/uris.ts';

/** Only paths are completed: a page's, and the `prefix` that a prompt takes. */
export function asksForPath({ ref, argument }: JsonObject): boolean {
  if (!isJsonObject(ref) || !isJsonObject(argument)) {
    return false;
  }
  return ref.type === 'ref/prompt'
    ? argument.name === 'prefix'
    : ref.uri === PATH_TEMPLATE && argument.name === 'path';
}

export async function complete(
  host: Host,
  caller: Caller,
  params: CompleteRequestParams,
): Promise<CompleteResult> {
  return {
    completion: asksForPath(params)
      ? await host.runner.run(caller, completePath, params.argument)
      : { values: [] },
  };
}
