import { z } from 'zod';
import { controllerInPerson, defineOperation, type Operation } from '../../access/operation.ts';
import type { Locks } from './encryption.ts';
import {
  type Destination,
  type ExportServices,
  type ExportSummary,
  exportSummarySchema,
  runExport,
} from './exporting.ts';
import { leaverSchema, selectForLeaver } from './leaver.ts';

type DirectExport<Input> = Operation<Input, ExportSummary, ExportServices>;

export const BY_CONTROLLER = {
  admit: controllerInPerson,
  channel: 'export',
  reachesWholeContext: true,
  categories: ['export'],
} as const;

/** A full export that goes straight to `destination`, and leaves no copy in the store. */
export function exportTo(destination: Destination, locks: Locks = {}): DirectExport<object> {
  return defineOperation({
    ...BY_CONTROLLER,
    action: 'export.create',
    input: z.strictObject({}),
    output: exportSummarySchema,
    async run(call, _input, { version }: ExportServices) {
      const request = { ...locks, version, includeAudit: true };
      return (await runExport(call, request, destination)).summary;
    },
  });
}

export function exportForLeaverTo(
  destination: Destination,
  locks: Locks = {},
): DirectExport<z.infer<typeof leaverSchema>> {
  return defineOperation({
    ...BY_CONTROLLER,
    action: 'export.leaver',
    input: leaverSchema,
    output: exportSummarySchema,
    async run(call, input, { version }: ExportServices) {
      const selects = await selectForLeaver(call, input);
      const request = { ...locks, version, includeAudit: false, selects };
      return (await runExport(call, request, destination)).summary;
    },
  });
}
