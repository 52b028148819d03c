import type { Keyring } from '../../keys/keyring.ts';
import { labelsOf, parsePage, versionLabelsOf } from '../context/page-sealing.ts';
import { proposalLabelsOf } from '../context/proposals.ts';
import type { SealedRow, SealedTable } from '../keys/sealed-rows.ts';

type Labels = Record<string, unknown>;

type Derive<Table extends SealedTable> = (
  keys: Keyring,
  columns: SealedRow<Table>['columns'],
  plain: Buffer,
) => Labels;

/** The readable columns that repeat something sealed, as they should be. */
const DERIVED: { [Table in SealedTable]?: Derive<Table> } = {
  pages: (keys, row, plain) => ({
    ...labelsOf(keys, parsePage(row, plain)),
    ...(row.deleted_at !== null && { path_digest: null }),
  }),
  page_versions: (_keys, { page_key: key, version }, plain) =>
    versionLabelsOf(parsePage({ key, version }, plain)),
  proposals: (_keys, _row, plain) => proposalLabelsOf(JSON.parse(plain.toString())),
};

/** The right values of those that are wrong. */
export function correctionsFor<Table extends SealedTable>(
  keys: Keyring,
  { table, columns }: SealedRow<Table>,
  plain: Buffer,
): Labels {
  const derive: Derive<Table> | undefined = DERIVED[table];
  const wrong = Object.entries(derive?.(keys, columns, plain) ?? {}).filter(([name, right]) => {
    const stored = (columns as Labels)[name];
    return Buffer.isBuffer(right) && Buffer.isBuffer(stored)
      ? !right.equals(stored)
      : right !== stored;
  });
  return Object.fromEntries(wrong);
}
