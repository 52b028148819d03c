import type { Call } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import type { JsonObject } from '../../pcp/json.ts';
import type { Connection, UpstreamTool } from '../../store/context/connection-shapes.ts';
import { reread } from '../lookup.ts';
import { definitionOf, describeTools, hashOf, mergeTools } from './definitions.ts';
import { resultOf, type UpstreamResult } from './results.ts';
import type { Upstreams } from './upstreams.ts';

/** Asks for the server's tools before every call, since it need not announce a change. */
export function callUpstreamTool(
  call: Call,
  upstreams: Upstreams,
  connection: Connection,
  tool: UpstreamTool,
  args: JsonObject,
): Promise<UpstreamResult> {
  return upstreams.use(call, connection, async (session, signal, conceal) => {
    const live = await session.tools(signal);
    const definition = definitionOf(tool.upstreamName, live);
    if (definition && hashOf(definition) === tool.hash) {
      return resultOf(connection.id, await session.call(definition, args, signal), conceal);
    }

    const described = await describeTools(connection.id, live, conceal);
    await call.step(async (records) => {
      const current = await reread(records, connection);
      await records.connections.save({ ...current, tools: mergeTools(current, described) });
    });
    throw new PcpError(
      'conflict',
      `${tool.name} has changed or gone at its server, so it was not called; it is off until ` +
        'the owner approves it again',
    );
  });
}
