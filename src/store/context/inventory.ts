import { sql as raw, type SelectQueryBuilder } from 'kysely';
import { inBatches } from '../database/batches.ts';
import type { Sql } from '../database/database.ts';
import { lastsBeyond } from '../database/expiry.ts';
import { identityOf } from '../keys/identities.ts';
import type { Tables } from '../tables.ts';
import { type ContextBinding, isVisible } from './binding.ts';
import { DAMAGED, type OrDamaged, openEach, orDamaged } from './damage.ts';
import { type FileKind, FileRecords, type StoredFile } from './files.ts';
import type { Page, SealedPage } from './page-sealing.ts';
import type { ProfileChange } from './profiles.ts';
import { openVisibleProposal, type Proposal } from './proposals.ts';
import { isPublished } from './staged.ts';
import { openVisiblePage, openVisibleVersion } from './visible-pages.ts';

/** A page may take a megabyte. */
const BATCH = 32;

type Walked =
  'pages' | 'page_versions' | 'proposals' | 'files' | `profile_${'documents' | 'changes'}`;

interface InventoriedFile {
  pageKey: number | null;
  file: OrDamaged<StoredFile>;
}

interface Census {
  pages: number;
  /** The namespaces that have a document. */
  profiles: string[];
  hasProfileChanges: boolean;
  /** Originals, and what a restore kept. */
  files: { pageKey: number | null }[];
}

/** Walks all that a caller may see. One damaged row does not keep it from the rest. */
export class InventoryRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** Proposed and rejected ones too, but none that has expired or was deleted. */
  async *pages(): AsyncGenerator<OrDamaged<Page>> {
    const query = this.#livePages()
      .select(['key', 'version', 'sealed'])
      .where(isVisible('pages', this.binding.visibility))
      .orderBy('key')
      .limit(BATCH)
      .$narrowType<{ sealed: Buffer }>();
    const rows = inBatches<SealedPage>((last) => query.where('key', '>', last?.key ?? 0).execute());
    yield* openEach(rows, (row) => openVisiblePage(this.binding, row));
  }

  /** Oldest first. */
  async *versionsOf(page: Page): AsyncGenerator<OrDamaged<Page>> {
    const query = this.#rowsOf('page_versions')
      .select(['page_key as key', 'version', 'sealed'])
      .where('page_key', '=', page.key)
      .where(isVisible('page_versions', this.binding.visibility))
      .orderBy('version')
      .limit(BATCH);
    const rows = inBatches<SealedPage>((last) =>
      query.where('version', '>', last?.version ?? 0).execute(),
    );
    yield* openEach(page.version > 1 ? rows : [], (row) => openVisibleVersion(this.binding, row));
  }

  /** The ids of pending and rejected proposals by their page's key, in the order they were made. */
  async unapprovedProposals(): Promise<Map<number, string[]>> {
    const rows = await this.#rowsOf('proposals')
      .select(['page_key', 'id'])
      .where('review_state', '!=', 'approved')
      .where(isVisible('proposals', this.binding.visibility))
      .orderBy('proposed_at')
      .orderBy('id')
      .execute();
    const byPage = new Map<number, string[]>();
    for (const { page_key, id } of rows) {
      byPage.set(page_key, [...(byPage.get(page_key) ?? []), id]);
    }
    return byPage;
  }

  async proposal(id: string): Promise<OrDamaged<Proposal>> {
    const { sealed } = await this.#rowsOf('proposals')
      .select('sealed')
      .where('id', '=', id)
      .where(isVisible('proposals', this.binding.visibility))
      .executeTakeFirstOrThrow();
    return orDamaged(() => openVisibleProposal(this.binding, id, sealed) ?? DAMAGED);
  }

  /** Whether any page, version or proposal is out of this caller's sight. Only for a controller. */
  async hidesAnything(): Promise<boolean> {
    // Not `NOT`, since a comparison with a missing author is neither true nor false.
    const isHidden = (table: Parameters<typeof isVisible>[0]) =>
      raw<boolean>`(${isVisible(table, this.binding.visibility)}) IS NOT TRUE`;
    const live = this.#livePages().select('key');
    const hidden = [
      live.where(isHidden('pages')).limit(1),
      this.#rowsOf('page_versions')
        .select('page_key as key')
        .where('page_key', 'in', live)
        .where(isHidden('page_versions'))
        .limit(1),
      this.#rowsOf('proposals')
        .select('page_key as key')
        .where('page_key', 'in', live)
        .where(isHidden('proposals'))
        .limit(1),
    ];
    for (const query of hidden) {
      if ((await query.execute()).length > 0) {
        return true;
      }
    }
    return false;
  }

  /** What there is, whoever asks. It needs no keys. */
  async census(): Promise<Census> {
    const { pages } = await this.#livePages()
      .select((eb) => eb.fn.countAll<number>().as('pages'))
      .executeTakeFirstOrThrow();
    const documents = await this.#rowsOf('profile_documents').select('namespace').execute();
    const changes = await this.#rowsOf('profile_changes').select('position').limit(1).execute();
    const files = await this.#rowsOf('files')
      .select('page_key as pageKey')
      .where('kind', 'in', ['original', 'kept'])
      .execute();
    const profiles = documents.map(({ namespace }) => namespace).sort();
    return { pages, profiles, hasProfileChanges: changes.length > 0, files };
  }

  /** Oldest first. Unmasked, as is `files`. */
  async profileChanges(): Promise<OrDamaged<ProfileChange>[]> {
    const { keys } = this.binding;
    const rows = await this.#rowsOf('profile_changes').selectAll().orderBy('position').execute();
    return Promise.all(
      rows.map((row) =>
        orDamaged(() =>
          keys.openJson<ProfileChange>(identityOf.profileChange(row.position), row.sealed),
        ),
      ),
    );
  }

  async files(kind: FileKind): Promise<InventoriedFile[]> {
    const rows = await this.#rowsOf('files')
      .select(['id', 'page_key'])
      .where('kind', '=', kind)
      .execute();
    const records = new FileRecords(this.sql, this.binding);
    const files: InventoriedFile[] = [];
    for (const { id, page_key } of rows) {
      const file = await orDamaged(async () => (await records.list({ kind, id }))[0]);
      if (file) {
        files.push({ pageKey: page_key, file });
      }
    }
    return files;
  }

  #livePages() {
    return this.#rowsOf('pages')
      .where(isPublished(this.binding.contextId))
      .where('deleted_at', 'is', null)
      .where(lastsBeyond(this.binding.now));
  }

  #rowsOf<Table extends Walked>(table: Table): SelectQueryBuilder<Tables, Table, object> {
    const rows = this.sql.selectFrom(table as 'pages');
    return rows.where('context_id', '=', this.binding.contextId) as never;
  }
}
