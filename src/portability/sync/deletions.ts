import type { Step } from './plan.ts';

const ALWAYS_MANY = 25;
const MANY_OF_A_FEW = 5;

/** Marks deletions that look like an accident, or like a disk that is not mounted. */
export function markMassDeletions(steps: readonly Step[], synced: number): void {
  const ofPages = steps.filter(({ toPage }) => toPage === 'delete');
  const ofFiles = steps.filter(({ toFile }) => toFile === 'remove');
  const missing = steps.filter(({ entry, file }) => entry && !file).length;
  const isMany = ({ length }: Step[]) =>
    length >= ALWAYS_MANY || (length >= MANY_OF_A_FEW && length * 2 >= synced);

  const isEmptied = missing === synced;
  const doubted = [isEmptied || isMany(ofPages) ? ofPages : [], isMany(ofFiles) ? ofFiles : []];
  for (const step of doubted.flat()) {
    step.needsConfirmation = true;
  }
}
