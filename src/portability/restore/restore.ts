import { z } from 'zod';
import { type Call, controllerInPerson, defineOperation } from '../../access/operation.ts';
import type { MemoryServices } from '../../memory/commit.ts';
import { PcpError } from '../../pcp/errors.ts';
import { FILES_EXTENSION } from '../../pcp/files-extension.ts';
import { type ImportReport, importReportSchema } from '../../pcp/import-report.ts';
import { isHumanOrAgent } from '../../pcp/names.ts';
import { type Clock, toUtc } from '../../pcp/time.ts';
import { revokeGrants } from '../../people/grants.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import { isForeign } from '../export/kept.ts';
import type { Tally } from '../import/tally.ts';
import { Keeper } from './keeper.ts';
import { stageLogs } from './logs.ts';
import { PageStager } from './pages.ts';
import { restorePeople } from './people.ts';
import type { Plan } from './plan.ts';
import { readProfiles } from './profiles.ts';
import { DRY_STAGE, openStage, type Stage } from './stage.ts';

/** PCP §8.7.2: makes an empty context the one that the archive holds, or leaves it empty. */
export function restoreFrom(plan: Plan) {
  return defineOperation({
    action: 'import.restore',
    channel: 'import',
    input: z.strictObject({ dry_run: z.boolean().default(false) }),
    output: importReportSchema,
    admit: controllerInPerson,
    endsKeyCopies: true,
    categories: ['memory', 'principal', 'partition', 'audit'],
    async run(
      call,
      { dry_run },
      { search, clock }: MemoryServices & { clock: Clock },
    ): Promise<ImportReport> {
      const check = (records: ContextRecords) => requireEmpty(records, call.caller.principal);
      await check(call.records);
      const stage = dry_run ? DRY_STAGE : await openStage(call, check);
      const { counts, items, written } = await fill(call, plan, stage).catch(async (error) => {
        // Where even this fails, the context's next write, restore or erasure removes the rest.
        await stage.discard().catch(() => {});
        throw error;
      });
      await search.indexAdded(call, dry_run ? 0 : written);
      search.pagesImported(call);

      const { manifest, manifestSha256 } = plan.archive;
      const { exporter, exported_at, extensions = [] } = manifest;
      const kept = extensions.filter(({ id }) => id !== FILES_EXTENSION).length;
      return {
        mode: 'restore',
        status: 'complete',
        dry_run,
        format: 'pcp',
        archive: { exporter: exporter.name, exported_at, manifest_sha256: manifestSha256 },
        started_at: toUtc(call.now),
        completed_at: toUtc(clock()),
        counts: { ...counts, ...(kept > 0 && { extensions_kept: kept }) },
        items,
      };
    },
  });
}

async function fill(call: Call, plan: Plan, stage: Stage): Promise<Tally> {
  const pages = new PageStager(call, plan, stage);
  await pages.stageAll();
  const finishLogs = await stageLogs(call, plan, stage);
  const keeper = new Keeper(stage);
  await keeper.keepFrom(plan);
  const saveProfiles = await readProfiles(call, plan, keeper);

  await stage.publish(pages.tally.written, async (records) => {
    const renaming = { from: call.caller.principal, to: plan.steward };
    await restorePeople(records, plan.archive, plan.index.buckets, renaming);
    // Consent to one kind of context is no consent to another (PCP §9.2.1 item 3).
    if (plan.archive.descriptor.kind !== call.caller.context.kind) {
      await revokeGrants(call, records, ({ kind }) => kind !== 'management');
    }
    await saveProfiles(records);
    await finishLogs(records);
    await keeper.finish(records);
    call.trail.count({ written: pages.tally.written });
    call.trail.renameCaller(plan.steward);
  });
  return pages.tally;
}

/** Members count too, since the archive's would take their place. */
export async function requireEmpty(records: ContextRecords, requester: string): Promise<void> {
  const principals = await records.principals.all();
  const held = {
    'pages (deleted ones count until they are purged)': await records.staging.holdsPages(),
    'a profile': (await records.inventory.census()).profiles.length > 0,
    'extension data': (await records.files.list({ kind: 'kept' })).some(({ name }) =>
      isForeign(name),
    ),
    'other members': principals.some(
      ({ id, status }) => isHumanOrAgent(id) && status !== 'removed' && id !== requester,
    ),
  };
  const [what] = Object.entries(held).find(([, isHeld]) => isHeld) ?? [];
  if (what) {
    throw new PcpError(
      'conflict',
      `a restore needs an empty context, and this one has ${what}; make one with holdall context ` +
        'create HANDLE and give --context HANDLE, or add the pages here with holdall import',
    );
  }
}
