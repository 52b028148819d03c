import type { z } from 'zod';
import { violationsOf } from '../pcp/validation.ts';
import type { RequirementId } from './requirements.ts';

export interface Observation {
  /** What a conforming server does. */
  expected: string;
  held: boolean;
  /** What this one did instead. */
  got?: string;
}

export interface Dossier {
  observations: Map<string, Observation>;
  /** Why some or all of the requirement could not be tried. Any of these prevents a pass. */
  gaps: Set<string>;
  inapplicable?: string;
}

type Ids = RequirementId | readonly RequirementId[];

/** All that a run has seen, by requirement. */
export class Evidence {
  readonly #dossiers = new Map<RequirementId, Dossier>();

  about(id: RequirementId): Dossier {
    const dossier = this.#dossiers.get(id) ?? { observations: new Map(), gaps: new Set() };
    this.#dossiers.set(id, dossier);
    return dossier;
  }

  /** Gives `held` back. Of several tries at one expectation, the first failure is kept. */
  expect(ids: Ids, expected: string, held: boolean, got?: string): boolean {
    for (const id of [ids].flat()) {
      const { observations } = this.about(id);
      if (observations.get(expected)?.held !== false) {
        observations.set(expected, held ? { expected, held } : { expected, held, got });
      }
    }
    return held;
  }

  expectShape(ids: Ids, expected: string, schema: z.ZodType, value: unknown): boolean {
    const violations = violationsOf(schema, value);
    return this.expect(ids, expected, violations.length === 0, violations.slice(0, 3).join('; '));
  }

  gap(ids: Ids, reason: string): void {
    for (const id of [ids].flat()) {
      this.about(id).gaps.add(reason);
    }
  }

  inapplicable(ids: Ids, reason: string): void {
    for (const id of [ids].flat()) {
      this.about(id).inapplicable = reason;
    }
  }

  isRefuted(id: RequirementId): boolean {
    return [...this.about(id).observations.values()].some(({ held }) => !held);
  }
}
