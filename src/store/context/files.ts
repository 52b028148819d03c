import type { JsonObject } from '../../pcp/json.ts';
import type { Sql } from '../database/database.ts';
import { lastsBeyond } from '../database/expiry.ts';
import { identityOf } from '../keys/identities.ts';
import type { Tables } from '../tables.ts';
import type { ContextBinding } from './binding.ts';
import { unlessDamaged } from './damage.ts';

export type FileKind = Tables['files']['kind'];

export interface FileSlot {
  id: string;
  kind: FileKind;
  /** For an original: the page that holds its text, and decides who may have it. */
  pageKey?: number;
  expiresAt?: number;
}

export interface StoredFile extends FileSlot {
  createdAt: number;
  name: string;
  bytes: number;
  sha256: string;
  chunks: number;
  /** Whatever else its kind needs to know. */
  details: JsonObject;
}

/**
 * Content that is no page, sealed in chunks so that no transaction is long. A file exists once it
 * is finished. Nothing here is masked: an operation checks who may have a file.
 */
export class FileRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** Until it is finished, it is swept away at `abandonAt`. */
  async begin({ id, kind }: FileSlot, abandonAt: number): Promise<void> {
    const { contextId, now } = this.binding;
    await this.sql
      .insertInto('files')
      .values({ context_id: contextId, id, kind, created_at: now, expires_at: abandonAt })
      .execute();
  }

  async addChunk(id: string, position: number, bytes: Uint8Array): Promise<void> {
    const { contextId, keys } = this.binding;
    const sealed = keys.seal(identityOf.fileChunk(id, position), bytes);
    await this.sql
      .insertInto('file_chunks')
      .values({ context_id: contextId, file_id: id, position, sealed })
      .execute();
  }

  /** False if the file was removed meanwhile, as an erasure does to an export under way. */
  async finish(file: Omit<StoredFile, 'createdAt'>): Promise<boolean> {
    const { id, pageKey, expiresAt, name, bytes, sha256, chunks, details } = file;
    const facts = { name, bytes, sha256, chunks, details };
    const { numUpdatedRows } = await this.sql
      .updateTable('files')
      .set({
        page_key: pageKey ?? null,
        expires_at: expiresAt ?? null,
        sealed: this.binding.keys.sealJson(identityOf.file(id), facts),
      })
      .where((eb) => eb.and({ context_id: this.binding.contextId, id }))
      .executeTakeFirst();
    return numUpdatedRows > 0;
  }

  /** Finished files that have not expired, oldest first. A damaged one throws only if `id` names it. */
  async list(filter: { kind: FileKind; id?: string; pageKey?: number }): Promise<StoredFile[]> {
    const { contextId, keys, now } = this.binding;
    const { kind, id, pageKey } = filter;
    const rows = await this.sql
      .selectFrom('files')
      .selectAll()
      .where((eb) => eb.and({ context_id: contextId, kind, id, page_key: pageKey }))
      .where('sealed', 'is not', null)
      .where(lastsBeyond(now))
      .orderBy('created_at')
      .orderBy('id')
      .$narrowType<{ sealed: Buffer }>()
      .execute();
    const open = (row: (typeof rows)[number]): StoredFile => ({
      ...keys.openJson<StoredFile>(identityOf.file(row.id), row.sealed),
      id: row.id,
      kind: row.kind,
      pageKey: row.page_key ?? undefined,
      createdAt: row.created_at,
      expiresAt: row.expires_at ?? undefined,
    });
    return id ? rows.map(open) : rows.flatMap((row) => unlessDamaged(() => open(row)) ?? []);
  }

  /** Throws if a chunk is damaged, or the file is removed while it is being read. */
  async *read(file: StoredFile): AsyncGenerator<Buffer> {
    const { contextId, keys } = this.binding;
    for (let position = 0; position < file.chunks; position++) {
      const row = await this.sql
        .selectFrom('file_chunks')
        .select('sealed')
        .where((eb) => eb.and({ context_id: contextId, file_id: file.id, position }))
        .executeTakeFirst();
      yield keys.open(identityOf.fileChunk(file.id, position), row?.sealed ?? Buffer.alloc(0));
    }
  }

  /** Uploads that are under way, or were cut off. Exports are removed by their kind. */
  async removeUnfinished(): Promise<void> {
    await this.sql
      .deleteFrom('files')
      .where('context_id', '=', this.binding.contextId)
      .where('kind', '!=', 'export')
      .where('sealed', 'is', null)
      .execute();
  }

  /** Unfinished ones too. Returns how many there were. */
  async remove(filter: { id: string } | { kind: FileKind } | { pageKey: number }): Promise<number> {
    const columns = 'pageKey' in filter ? { page_key: filter.pageKey } : filter;
    const { numDeletedRows } = await this.sql
      .deleteFrom('files')
      .where((eb) => eb.and({ context_id: this.binding.contextId, ...columns }))
      .executeTakeFirst();
    return Number(numDeletedRows);
  }
}
