import { type Feature, splitFeatures } from '../../pcp/names.ts';
import type { Sql } from '../database/database.ts';
import type { ContextBinding } from './binding.ts';

/** The optional features that a context declares (PCP §1.4). None is ever taken back. */
export class FeatureRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** Returns whether the feature is new. */
  async declare(feature: Feature): Promise<boolean> {
    const { contextId } = this.binding;
    const context = this.sql.selectFrom('contexts').select('features').where('id', '=', contextId);
    const declared = splitFeatures((await context.executeTakeFirstOrThrow()).features);
    if (declared.includes(feature)) {
      return false;
    }
    const features = [...declared, feature].join(' ');
    await this.sql.updateTable('contexts').set({ features }).where('id', '=', contextId).execute();
    return true;
  }
}
