import { DEFAULT_PARTITION } from '../../pcp/names.ts';
import type { Context } from '../../store/host/contexts.ts';
import type { ArchiveFacts } from './detect.ts';
import type { ImportOptions } from './terms.ts';

/** Where the data goes, which PCP §9.2.3 has an importer show first. */
export function describeTarget({ handle, kind, controller }: Context): string {
  return `Into ${handle}, a ${kind} context that ${controller} controls.`;
}

/** PCP §8.4 item 1 and §9.2.3 item 5. */
export function warningsFor(
  target: Context,
  archive: ArchiveFacts | undefined,
  { partition, partition_map = {} }: Partial<ImportOptions>,
): string[] {
  if (!archive) {
    return [];
  }
  const warnings: string[] = [];
  // Ids are local to a context, so equal ones in two kinds of context prove nothing.
  if (archive.controller !== target.controller || archive.kind !== target.kind) {
    warnings.push(
      `The archive is from a ${archive.kind} context that ${archive.controller} controls. ` +
        `Here, ${target.controller} can read, export and erase its pages.`,
    );
  }
  warnings.push(...custodyWarnings(target, archive.readableBy));
  const merged = archive.partitions.filter(
    (name) => name !== DEFAULT_PARTITION && !Object.hasOwn(partition_map, name),
  );
  if (merged.length > 0 && partition === undefined) {
    warnings.push(
      `The archive keeps pages apart in these buckets: ${merged.join(', ')}. ` +
        `Unless you map them to buckets here, whoever reads ${DEFAULT_PARTITION} can read them.`,
    );
  }
  return warnings;
}

export function custodyWarnings(target: Context, readableBy: readonly string[]): string[] {
  // A host that may read at any time may also read during a request.
  const hostReads = target.custody === 'user' ? 'host_in_request' : 'host';
  if (readableBy.includes('host') || readableBy.includes(hostReads)) {
    return [];
  }
  return [
    `The archive's pages were readable only by: ${readableBy.join(', ')}. ` +
      'Here, whoever runs this host can read them too.',
  ];
}
