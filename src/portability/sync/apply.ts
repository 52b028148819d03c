import type { Call } from '../../access/operation.ts';
import { Cancelled, stopIfCancelled } from '../../access/progress.ts';
import { refOf } from '../../memory/reference.ts';
import { PcpError } from '../../pcp/errors.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import { Unreadable } from '../import/unreadable.ts';
import { isSelected, type Selection } from './bucket.ts';
import { createFile, type Hashed, moveFile, removeFile, replaceFile } from './folder/files.ts';
import type { FileNames } from './folder/names.ts';
import { fileTextOf } from './note.ts';
import { CONFLICT, PageSteps, type Stored } from './page-steps.ts';
import type { Step } from './plan.ts';
import { type Entry, entryFor } from './state.ts';

/** Steps that arrive together share one commit. */
const STEPS_AT_ONCE = 40;

/** What frees a name comes before what may want it. */
const PHASES = ['ending', 'changing', 'adding'] as const;

export interface Workplace {
  call: Call;
  root: string;
  selection: Selection;
  names: FileNames;
  /** By ref. Kept true after every step. */
  entries: Map<string, Entry>;
}

/** A step that fails is given its `problem`, keeps its entry, and holds up no other. */
export async function applySteps(place: Workplace, steps: readonly Step[]): Promise<void> {
  for (const phase of PHASES) {
    const due = steps.filter((step) => phaseOf(step) === phase);
    for (let start = 0; start < due.length; start += STEPS_AT_ONCE) {
      stopIfCancelled(place.call);
      const some = due.slice(start, start + STEPS_AT_ONCE);
      const results = await Promise.allSettled(some.map((step) => tryStep(place, step)));
      const failure = results.find((result) => result.status === 'rejected');
      if (failure) {
        throw failure.reason;
      }
      place.call.progress?.(`${place.entries.size} notes in step`);
      // Writing files alone would never let a signal be heard.
      await new Promise(setImmediate);
    }
  }
}

function phaseOf({ entry, file, toFile }: Step): (typeof PHASES)[number] {
  if (toFile ? toFile !== 'write' : !file) {
    return 'ending';
  }
  return entry && file ? 'changing' : 'adding';
}

async function tryStep(place: Workplace, step: Step): Promise<void> {
  try {
    changeFolder(place, step, await changeBucket(place, step));
  } catch (cause) {
    const { syscall, code } = cause as NodeJS.ErrnoException;
    const isRefusal = cause instanceof Unreadable || cause instanceof PcpError;
    if (cause instanceof Cancelled || !(isRefusal || syscall)) {
      throw cause;
    }
    step.problem = isRefusal ? cause.message : `cannot be changed (${code})`;
  }
}

async function changeBucket({ call, selection }: Workplace, step: Step): Promise<Stored> {
  const { file, found, toPage, toFile, keepsCopy } = step;
  if (toFile === 'erase' && file) {
    // An editor that still has the file open may save it again.
    await call.step(({ erasures }) => erasures.bury({ sha256s: [file.sha256] }));
  }
  if (toPage || keepsCopy) {
    return call.step((records) => new PageSteps(call, records, selection).take(step));
  }
  return { page: found?.isDeleted ? undefined : found?.page };
}

function changeFolder(place: Workplace, step: Step, { page, copy }: Stored): void {
  const { root, selection, names, entries } = place;
  let file: Hashed | undefined = step.file;
  if (file && step.toFile && step.toFile !== 'write') {
    removeFile(root, file);
    names.release(file.name);
    file = undefined;
  }
  if (file && page && step.movesFile) {
    names.release(file.name);
    file = moveFile(root, file, names.claim(page.path));
  }
  if (file && page && step.toFile === 'write') {
    file = replaceFile(root, file, fileTextOf(page));
  }

  entries.delete(step.entry?.ref ?? '');
  if (file && page) {
    entries.set(refOf(page), entryFor(file, page));
  }
  if (!file && page && isSelected(selection, page)) {
    addFile(place, page, names.claim(page.path));
  }
  if (copy && isSelected(selection, copy)) {
    const suffix = copy.path.slice(copy.path.lastIndexOf(CONFLICT));
    addFile(place, copy, file ? names.claimBeside(file.name, suffix) : names.claim(copy.path));
  }
}

function addFile({ root, entries }: Workplace, page: Page, name: string): void {
  const file = createFile(root, name, fileTextOf(page));
  entries.set(refOf(page), entryFor(file, page));
}
