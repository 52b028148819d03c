import type { Insertable } from 'kysely';
import { UNDO_DAYS } from '../../pcp/limits.ts';
import { DAY } from '../../pcp/time.ts';
import type { Sql } from '../database/database.ts';
import { lastsBeyond } from '../database/expiry.ts';
import { precompiled } from '../database/precompiled.ts';
import type { Tables } from '../tables.ts';
import { type ContextBinding, isVisible, type Visibility } from './binding.ts';
import { isPublished } from './staged.ts';

/** One caller's view of one context, at one instant. */
export interface View extends Visibility {
  contextId: string;
  now: number;
}

export function viewOf({ contextId, now, visibility }: ContextBinding): View {
  return { contextId, now, ...visibility };
}

/** Visible pages, expired and deleted ones included. */
export function storedPages(sql: Sql, view: View) {
  return sql
    .selectFrom('pages')
    .select(['key', 'version', 'sealed'])
    .where('context_id', '=', view.contextId)
    .where(isPublished(view.contextId))
    .where(isVisible('pages', view))
    .$narrowType<{ sealed: Buffer }>();
}

function unexpiredPages(sql: Sql, view: View) {
  return storedPages(sql, view).where(lastsBeyond(view.now));
}

export function currentPages(sql: Sql, view: View) {
  return unexpiredPages(sql, view).where('deleted_at', 'is', null);
}

/** Approved pages that were deleted, and can still be brought back. */
export function binnedPages(sql: Sql, view: View) {
  return unexpiredPages(sql, view)
    .where('deleted_at', '>', view.now - UNDO_DAYS * DAY)
    .where('sealed', 'is not', null)
    .where('review_state', '=', 'approved');
}

export function approvedPages(sql: Sql, view: View) {
  return currentPages(sql, view).where('review_state', '=', 'approved');
}

export const insertPage = precompiled((sql, row: Insertable<Tables['pages']>) =>
  sql.insertInto('pages').values(row),
);
