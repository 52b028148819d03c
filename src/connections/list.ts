import { z } from 'zod';
import { controllerInPerson, defineOperation } from '../access/operation.ts';
import { DAMAGED, orDamaged } from '../store/context/damage.ts';
import { byIdSchema, requireConnection } from './lookup.ts';
import { restoredConnections, restoredViewSchema } from './restored.ts';
import { type ConnectionView, connectionViewSchema, viewConnection } from './views.ts';

export const listConnections = defineOperation({
  action: 'connection.list',
  input: z.object({}),
  output: z.object({
    connections: z.array(connectionViewSchema),
    restored: z.array(restoredViewSchema).describe('Named by an archive, and not set up here'),
    damaged: z.array(z.string()).describe('The ids of those that can only be removed'),
  }),
  admit: controllerInPerson,
  categories: [],
  async run(call) {
    const connections: ConnectionView[] = [];
    const damaged: string[] = [];
    for (const { id } of await call.records.connections.ids()) {
      const connection = await orDamaged(() => requireConnection(call, id));
      if (connection === DAMAGED) {
        damaged.push(id);
      } else {
        connections.push(viewConnection(connection));
      }
    }
    return { connections, restored: await restoredConnections(call.records), damaged };
  },
});

export const showConnection = defineOperation({
  action: 'connection.show',
  input: byIdSchema,
  output: connectionViewSchema,
  admit: controllerInPerson,
  categories: [],
  run: async (call, { id }) => viewConnection(await requireConnection(call, id)),
});
