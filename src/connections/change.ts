import { z } from 'zod';
import { controllerInPerson, defineOperation } from '../access/operation.ts';
import { byIdSchema, requireConnection, requireOperator } from './lookup.ts';
import type { ConnectionServices } from './services.ts';
import { checkSettingsSuit, settingsSchema, signInWith } from './settings.ts';
import { connectionViewSchema, viewConnection } from './views.ts';

/** Never the source itself: credentials and consent were given for that one. */
export const changeConnection = defineOperation({
  action: 'connection.change',
  input: settingsSchema.extend({ ...byIdSchema.shape, enabled: z.boolean().optional() }),
  output: connectionViewSchema,
  admit: controllerInPerson,
  categories: [],
  async run(call, change, { upstreams }: ConnectionServices) {
    const { id, headers, env, writable } = change;
    const changed = await call.commit(async (records) => {
      const connection = await requireConnection(call, id, records);
      checkSettingsSuit(connection.source.type, change);
      if (env || writable) {
        requireOperator(call, env ? "set a command's environment" : 'allow writing to a folder');
      }
      connection.enabled = change.enabled ?? connection.enabled;
      connection.label = change.label ?? connection.label;
      connection.timeoutSeconds = change.timeout_seconds ?? connection.timeoutSeconds;
      if (connection.source.type === 'folder') {
        connection.source.isWritable = writable ?? connection.source.isWritable;
      }
      if (headers || env) {
        connection.signIn = signInWith(headers);
        await records.connections.saveCredentials(id, { headers, env });
      }
      await records.connections.save(connection);
      return connection;
    });
    if (!changed.enabled || headers || env) {
      await upstreams.disconnect(changed);
    }
    return viewConnection(changed);
  },
});
