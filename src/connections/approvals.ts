import { z } from 'zod';
import { controllerInPerson, defineOperation } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { invalidInput } from '../pcp/validation.ts';
import { byIdSchema, requireConnection, reread } from './lookup.ts';
import type { ConnectionServices } from './services.ts';
import { describeTools, MAX_TOOLS, mergeTools } from './upstream/definitions.ts';
import { SignInNeeded } from './upstream/failures.ts';
import { connectionViewSchema, viewConnection } from './views.ts';

/** A server that wants a sign-in first is no failure: the answer's `sign_in` says `needed`. */
export const refreshTools = defineOperation({
  action: 'connection.refresh',
  input: byIdSchema,
  output: connectionViewSchema,
  admit: controllerInPerson,
  categories: [],
  async run(call, { id }, { upstreams }: ConnectionServices) {
    const before = await requireConnection(call, id);
    if (before.source.type === 'folder') {
      return viewConnection(before);
    }
    if (!before.enabled) {
      throw new PcpError('conflict', `${id} is disabled, so its server is not asked; enable it`);
    }
    try {
      const live = await upstreams.use(call, before, async (session, signal, conceal) =>
        describeTools(id, await session.tools(signal), conceal),
      );
      return await call.commit(async (records) => {
        const connection = await reread(records, before);
        connection.tools = mergeTools(connection, live);
        await records.connections.save(connection);
        return viewConnection(connection);
      });
    } catch (error) {
      if (error instanceof SignInNeeded) {
        return viewConnection(await reread(call.records, before));
      }
      throw error;
    }
  },
});

const decisionSchema = z.object({
  name: z.string().max(100),
  hash: z.string().max(100).describe('That of the definition which the person saw'),
  access: z.enum(['read', 'write', 'off']),
});

export const decideTools = defineOperation({
  action: 'connection.approve',
  input: byIdSchema.extend({ tools: z.array(decisionSchema).min(1).max(MAX_TOOLS) }),
  output: connectionViewSchema,
  admit: controllerInPerson,
  categories: [],
  run(call, { id, tools }) {
    return call.commit(async (records) => {
      const connection = await requireConnection(call, id, records);
      for (const { name, hash, access } of tools) {
        const tool = connection.tools.find((known) => known.name === name);
        if (!tool) {
          throw invalidInput([`${name} is no tool of an MCP server behind ${id}`]);
        }
        if (tool.hash !== hash && access !== 'off') {
          throw new PcpError('conflict', `${name} has changed since you saw it; look at it again`);
        }
        tool.decision = { hash: tool.hash, access };
      }
      await records.connections.save(connection);
      return viewConnection(connection);
    });
  },
});
