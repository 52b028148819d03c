// Someone who has taken the database, and tries what they hold on all of it. It shares no code
// with the gate, so it would find a copy of the keys that the gate refuses to use.
import { createDecipheriv } from 'node:crypto';
import { join } from 'node:path';
import { MasterKey } from '../../src/keys/master-key.ts';
import { Opener } from '../../src/keys/opener.ts';
import { queryDirectly, storedBytes } from '../support/stored-data.js';

/** The purposes of the keys that a secret gets out of any slot, whatever its row says. */
export async function keysOpenedBy(place, secret) {
  const purposes = new Set();
  for (const slot of await queryDirectly(place, 'SELECT context_id, wrapped FROM key_slots')) {
    const opener = Opener.of(slot.context_id, secret);
    try {
      const plain = opener.open(`${slot.context_id}/key-slot`, slot.wrapped.subarray(8));
      for (const { purpose } of JSON.parse(plain).filter(({ material }) => material)) {
        purposes.add(purpose);
      }
    } catch {
      // It is another secret's.
    }
  }
  return [...purposes].sort();
}

/** Whether any of these values is still somewhere in the stored bytes, free space and logs included. */
export async function lingers(place, values) {
  const bytes = await storedBytes(place);
  return values.some((value) => bytes.includes(value));
}

/** The ids of the keys that stored rows are sealed under, found from the schema alone. */
export async function keyIdsInUse(place) {
  const ids = {};
  for (const { t, c } of await sealedColumns(place)) {
    const rows = await queryDirectly(
      place,
      `SELECT ${c} AS value FROM ${t} WHERE ${c} IS NOT NULL`,
    );
    if (rows.length > 0) {
      ids[t] = [...new Set(rows.map(({ value }) => value.readUInt32BE()))].sort();
    }
  }
  return ids;
}

function sealedColumns(place) {
  return queryDirectly(
    place,
    place.HOLDALL_DATABASE_URL
      ? `SELECT table_name AS t, column_name AS c FROM information_schema.columns
         WHERE table_schema = current_schema() AND column_name LIKE 'sealed%'`
      : `SELECT m.name AS t, p.name AS c FROM sqlite_master m, pragma_table_info(m.name) p
         WHERE m.type = 'table' AND p.name LIKE 'sealed%'`,
  );
}

/** The stored bytes, and whatever any key that the master key unwraps makes of any sealed value. */
export async function allThatTheHostOpens({ place, host }) {
  const masterKey = MasterKey.read(join(place.HOLDALL_DATA, 'master.key'));
  const keys = [];
  for (const { id } of await queryDirectly(place, 'SELECT id FROM contexts')) {
    keys.push(...masterKey.unwrap(id, await host.store.host.hostKeys.of(id)));
  }
  const loot = [await storedBytes(place)];
  for (const { t, c } of await sealedColumns(place)) {
    const query = `SELECT ${c} AS value FROM ${t} WHERE ${c} IS NOT NULL`;
    for (const { value } of await queryDirectly(place, query)) {
      // A thief has no need to check the tag.
      const open = ({ material }) =>
        createDecipheriv('aes-256-gcm', material, value.subarray(4, 16)).update(value.subarray(16));
      loot.push(...keys.map(open));
    }
  }
  return Buffer.concat(loot);
}
