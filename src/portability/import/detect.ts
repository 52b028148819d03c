import type { ImportReport } from '../../pcp/import-report.ts';
import { FORMATS } from '../formats/registry.ts';
import type { Source, SourceFile } from '../source/source.ts';
import { isHidden } from './content.ts';
import type { Format, Incoming } from './format.ts';
import { inParts } from './parts.ts';
import { invalid } from './unreadable.ts';

/** What a source turns out to hold. No page is read until `pages` is. */
export interface Contents {
  /** By name, the one with the most files first. */
  formats: string[];
  /** What is there but is not imported, for the person to read. */
  notes: string[];
  archive?: ArchiveFacts;
  pages(): AsyncIterable<Incoming & { format: string }>;
}

/** What only a PCP archive says of itself. */
export interface ArchiveFacts {
  summary: NonNullable<ImportReport['archive']>;
  /** Its discovery URL or handle. */
  context?: string;
  kind: string;
  controller: string;
  readableBy: readonly string[];
  partitions: readonly string[];
  extensions: number;
  profiles: { namespace: string; read(): Promise<unknown> }[];
}

const FILES_NAMED = 5;

/** Deals the files out to the formats that know them. */
export async function sortByFormat(source: Source): Promise<Contents> {
  const claims: { format: Format; files: SourceFile[] }[] = [];
  let rest = source.files;
  for (const format of FORMATS) {
    const files = await format.claim(rest);
    const claimed = new Set(files);
    rest = rest.filter((file) => !claimed.has(file));
    if (files.length > 0) {
      claims.push({ format, files });
    }
  }

  const bySize = claims.toSorted((a, b) => b.files.length - a.files.length);
  const passedOver = source.passedOver.map(({ name, reason }) => `${name} (${reason})`);
  const unknown = rest.map(({ name }) => name).filter((name) => !isHidden(name));
  return {
    formats: [...new Set(bySize.map(({ format }) => format.name))],
    notes: [...listed('In no known format', unknown), ...listed('Passed over', passedOver)],
    async *pages() {
      for (const { format, files } of claims) {
        for await (const incoming of readInParts(format, files)) {
          yield { ...incoming, format: format.name };
        }
      }
    },
  };
}

async function* readInParts(format: Format, files: SourceFile[]): AsyncGenerator<Incoming> {
  try {
    for await (const incoming of format.read(files)) {
      yield* 'outcome' in incoming ? [incoming] : inParts(incoming);
    }
  } catch (cause) {
    yield invalid(format.name, cause);
  }
}

function listed(what: string, names: readonly string[]): string[] {
  const more = names.length > FILES_NAMED ? ` and ${names.length - FILES_NAMED} more` : '';
  return names.length > 0 ? [`${what}: ${names.slice(0, FILES_NAMED).join(', ')}${more}.`] : [];
}
