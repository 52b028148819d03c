import { settingsOf } from '../../connections/views.ts';
import { orDamaged } from '../../store/context/damage.ts';
import { type Draft, type Entry, jsonEntry } from './draft.ts';

/** Configuration only (PCP §8.5 item 5). It takes the place of what a restore kept under its id. */
export async function* connectionEntries(draft: Draft): AsyncGenerator<Entry> {
  const { connections } = draft.records;
  for (const { id } of draft.isFull ? await connections.ids() : []) {
    const connection = await orDamaged(() => connections.byId(id));
    if (draft.isSound(connection, 'connections') && connection) {
      const { label, enabled, source } = connection;
      const path = `connections/${id}.json`;
      draft.kept.delete(path);
      draft.parts.connections ??= [];
      draft.parts.connections.push({ id, path, credentials_included: false });
      const type = `holdall.${source.type}`;
      yield jsonEntry(path, { id, type, label, enabled, settings: settingsOf(connection) });
    }
  }
}
