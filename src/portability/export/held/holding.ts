import { z } from 'zod';
import type { Caller } from '../../../access/caller.ts';
import type { Call } from '../../../access/operation.ts';
import { PcpError } from '../../../pcp/errors.ts';
import { DAY, toUtc } from '../../../pcp/time.ts';
import type { StoredFile } from '../../../store/context/files.ts';
import { erasedMeanwhile, type Uploaded, upload } from '../../stored-files.ts';
import type { ExportRequest } from '../draft.ts';
import { type ExportSummary, exportSummarySchema, runExport } from '../exporting.ts';
import { type Reach, reachOf } from './link.ts';
import { OPENED_BY_RECOVERY_KEY, recoveryLock } from './recovery-lock.ts';

const HELD_FOR = DAY;
/** Each may be as large as the context, so a further one replaces its maker's oldest. */
const HELD_PER_MAKER = 3;

type Details = ExportSummary & {
  requested_by: string;
  client: string;
  maker: string;
  reach: Reach;
  notes?: string[];
};

export type HeldExport = Omit<StoredFile, 'details'> & { expiresAt: number; details: Details };

export const heldExportSchema = exportSummarySchema.extend({
  id: z.string(),
  status: z.literal('ready'),
  name: z.string(),
  requested_by: z.string(),
  client: z.string(),
  created: z.string(),
  expires_at: z.string(),
  sha256: z.string(),
  bytes: z.int(),
  notes: z.array(z.string()).optional(),
});

export function viewHeld(held: HeldExport): z.infer<typeof heldExportSchema> {
  const { id, name, sha256, bytes } = held;
  const { maker: _, reach: __, ...shown } = held.details;
  const times = { created: toUtc(held.createdAt), expires_at: toUtc(held.expiresAt) };
  return { id, status: 'ready', name, ...times, sha256, bytes, ...shown };
}

/** Oldest first. */
export async function heldExports(records: Call['records'], id?: string): Promise<HeldExport[]> {
  return (await records.files.list({ kind: 'export', id })) as HeldExport[];
}

export async function requireHeld(records: Call['records'], id: string): Promise<HeldExport> {
  const [held] = await heldExports(records, id);
  if (!held) {
    throw new PcpError('not_found', 'no such export is held; it may have expired or been erased');
  }
  return held;
}

/** Runs inside the commit that makes the export exist. */
type Alongside = (records: Call['records']) => Promise<void>;

/** Exports into the store, sealed like all content, to be downloaded later (PCP §8.1 item 4). */
export function holdExport(
  call: Call,
  request: ExportRequest,
  alongside?: Alongside,
): Promise<HeldExport> {
  const busy = 'your last export is still being written; wait for it';
  return call.alone(`export ${makerOf(call.caller)}`, busy, async () => {
    const lock = request.lock ?? (await recoveryLock(call));
    const { summary, saved } = await runExport(
      call,
      { ...request, lock },
      {
        format: 'zip',
        bytes: (bytes) => upload(call, 'export', bytes),
      },
    );
    const notes = lock === request.lock ? undefined : [OPENED_BY_RECOVERY_KEY];
    const held = describe(call, saved, { ...summary, ...(notes && { notes }) }, Boolean(lock));
    return call.commit(async (records) => {
      await keep(records, held);
      await alongside?.(records);
      return held;
    });
  });
}

function makerOf({ grant, context, principal }: Caller): string {
  return grant?.id ?? `${context.id} ${principal}`;
}

function describe(
  { caller, now }: Call,
  uploaded: Uploaded,
  summary: ExportSummary & Pick<Details, 'notes'>,
  isEncrypted: boolean,
): HeldExport {
  const maker = makerOf(caller);
  const { principal, client, context } = caller;
  return {
    ...uploaded,
    name: `${context.handle}-${toUtc(now).slice(0, 10)}.pcp.zip${isEncrypted ? '.age' : ''}`,
    createdAt: now,
    expiresAt: now + HELD_FOR,
    details: { ...summary, requested_by: principal, client, maker, reach: reachOf(caller) },
  };
}

async function keep(records: Call['records'], held: HeldExport): Promise<void> {
  const { maker } = held.details;
  const earlier = (await heldExports(records)).filter(({ details }) => details.maker === maker);
  if (!(await records.files.finish(held))) {
    throw erasedMeanwhile();
  }
  for (const { id } of earlier.reverse().slice(HELD_PER_MAKER - 1)) {
    await records.files.remove({ id });
  }
}
