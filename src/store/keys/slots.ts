import type { ExpressionBuilder, Selectable } from 'kysely';
import { type Recipient, wrapCopy } from '../../keys/key-copy.ts';
import type { ContextKey } from '../../keys/keyring.ts';
import { newId } from '../../keys/random.ts';
import { IDLE_DAYS } from '../../pcp/limits.ts';
import { DAY } from '../../pcp/time.ts';
import type { Sql } from '../database/database.ts';
import { lastsBeyond } from '../database/expiry.ts';
import { toFlag } from '../tables/flag.ts';
import type { Tables } from '../tables.ts';

type Row = Selectable<Tables['key_slots']>;

export type SlotKind = Row['kind'];

/** The row whose deletion takes a slot with it, by its primary key. */
export type Anchor = Partial<
  Pick<Row, 'access_token' | 'credential' | 'sign_in' | 'provider_sign_in' | 'passkey'>
>;

export interface NewSlot extends Recipient {
  kind: SlotKind;
  principal: string;
  grantId?: string;
  anchor?: Anchor;
  /** Of a recovery key: what held exports are encrypted to. */
  ageRecipient?: string;
  expiresAt?: number;
}

/** One copy of a context's keys, sealed to one secret (PCP §9.1.3 U1). */
export interface Slot extends Omit<NewSlot, 'anchor'> {
  id: string;
  passkey?: string;
  wrapped: Buffer;
  createdAt: number;
  lastUsedAt?: number;
}

function toSlot(row: Row): Slot {
  return {
    id: row.id,
    kind: row.kind,
    principal: row.principal,
    grantId: row.grant_id ?? undefined,
    passkey: row.passkey ?? undefined,
    publicKey: row.public_key,
    stretching: row.stretching === null ? undefined : JSON.parse(row.stretching),
    ageRecipient: row.age_recipient ?? undefined,
    hasHealth: row.has_health === 1,
    wrapped: row.wrapped,
    createdAt: row.created_at,
    lastUsedAt: row.last_used_at ?? undefined,
    expiresAt: row.expires_at ?? undefined,
  };
}

type Match = Partial<Pick<Row, 'id' | 'kind' | 'principal' | 'grant_id' | 'public_key'> & Anchor>;

/** One context's slots. They hold nothing that the host can open, so reading them needs no caller. */
export class KeySlots {
  constructor(
    private readonly sql: Sql,
    private readonly contextId: string,
    private readonly now: number,
  ) {}

  /** Oldest first. */
  async find(match: Match = {}): Promise<Slot[]> {
    const rows = await this.sql
      .selectFrom('key_slots')
      .selectAll()
      .where((eb) => eb.and({ ...match, context_id: this.contextId }))
      .where(lastsBeyond(this.now))
      .orderBy('created_at')
      .orderBy('id')
      .execute();
    return rows.map(toSlot);
  }

  /** Takes the place of any slot for the same secret. Gives its id. */
  async add(slot: NewSlot, keys: readonly ContextKey[]): Promise<string> {
    const id = newId('ks');
    await this.remove({ public_key: slot.publicKey });
    await this.sql
      .insertInto('key_slots')
      .values({
        ...slot.anchor,
        id,
        context_id: this.contextId,
        kind: slot.kind,
        principal: slot.principal,
        grant_id: slot.grantId,
        public_key: slot.publicKey,
        stretching: slot.stretching && JSON.stringify(slot.stretching),
        age_recipient: slot.ageRecipient,
        has_health: toFlag(slot.hasHealth),
        wrapped: wrapCopy(this.contextId, slot, keys),
        created_at: this.now,
        expires_at: slot.expiresAt,
      })
      .execute();
    return id;
  }

  /** Needs only the slot's public key, which is why a rotation strands nobody. */
  async rewrap(slot: Slot, keys: readonly ContextKey[]): Promise<void> {
    const wrapped = wrapCopy(this.contextId, slot, keys);
    await this.#update({ id: slot.id })
      .set({ wrapped, has_health: toFlag(slot.hasHealth) })
      .execute();
  }

  async markUsed(match: Match): Promise<void> {
    await this.#update(match).set({ last_used_at: this.now }).execute();
  }

  /** Never makes one last longer than it would have. */
  async endBy(match: Match, instant: number): Promise<void> {
    await this.#update(match).set({ expires_at: instant }).where(lastsBeyond(instant)).execute();
    await this.removeExpired();
  }

  async remove(match: Match): Promise<void> {
    await this.#delete(match).execute();
  }

  async removeExpired(): Promise<void> {
    await this.#delete({}).where(isExpiredSlot(this.now)).execute();
  }

  #update(match: Match) {
    return this.sql
      .updateTable('key_slots')
      .where((eb) => eb.and({ ...match, context_id: this.contextId }));
  }

  #delete(match: Match) {
    return this.sql
      .deleteFrom('key_slots')
      .where((eb) => eb.and({ ...match, context_id: this.contextId }));
  }
}

/** Its time is up, or it is that of a token that has long been idle. */
export function isExpiredSlot(now: number) {
  return (eb: ExpressionBuilder<Tables, 'key_slots'>) => {
    const idleGrant = eb
      .selectFrom('grants')
      .select('grants.id')
      .whereRef('grants.id', '=', 'key_slots.grant_id')
      .where('grants.kind', 'in', ['token', 'management'])
      .where(
        ({ fn }) => fn.coalesce('grants.last_used_at', 'grants.created_at'),
        '<=',
        now - IDLE_DAYS * DAY,
      );
    return eb('expires_at', '<=', now).or(eb.exists(idleGrant));
  };
}
