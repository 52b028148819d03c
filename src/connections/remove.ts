import { controllerInPerson, defineOperation } from '../access/operation.ts';
import { connectionCategory, connectionOfScope } from '../pcp/connections.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import { DAMAGED, orDamaged } from '../store/context/damage.ts';
import { byIdSchema, noSuchConnection } from './lookup.ts';
import { dropRestored } from './restored.ts';
import type { ConnectionServices } from './services.ts';

export const removeConnection = defineOperation({
  action: 'connection.remove',
  input: byIdSchema,
  output: byIdSchema,
  admit: controllerInPerson,
  categories: ['grant'],
  async run(call, { id }, { upstreams, folders, scrub }: ConnectionServices) {
    call.trail.category(connectionCategory(id));
    const { connection, credentials } = await call.commit(async (records) => {
      const connection = await orDamaged(() => records.connections.byId(id));
      const credentials = await orDamaged(() => records.connections.credentials(id));
      if (!(await dropRestored(records, id)) && !connection) {
        throw noSuchConnection();
      }
      await records.connections.remove(id);
      await withdrawScopes(records, id);
      return { connection, credentials };
    });

    // Whatever is no folder can hold a key, be it only in its URL or its arguments.
    if (connection === DAMAGED || (connection && connection.source.type !== 'folder')) {
      await scrub();
    }
    if (connection && connection !== DAMAGED) {
      folders.forget(connection);
      await upstreams.disconnect(connection);
      if (connection.source.type === 'remote' && credentials !== DAMAGED && credentials.oauth) {
        const { revoke } = await import('./upstream/oauth.ts');
        await revoke(connection.source, credentials.oauth);
      }
    }
    return { id };
  },
});

/** Or else whatever takes the id next would inherit the consent that this connection had. */
async function withdrawScopes(records: ContextRecords, id: string): Promise<void> {
  const stays = (scope: string) => connectionOfScope(scope) !== id;
  const policy = (await records.provider.current())?.policy;
  if (policy && !policy.scopes.every(stays)) {
    const scopes = policy.scopes.filter(stays);
    await records.provider.setPolicy(scopes.length > 0 ? { ...policy, scopes } : null);
  }
  for (const grant of await records.grants.all()) {
    const scopes = grant.scopes.filter(stays);
    if (scopes.length < grant.scopes.length) {
      await records.grants.setTerms(grant, { ...grant, scopes });
    }
  }
}
