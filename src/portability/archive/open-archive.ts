import { type Oversight, stopIfCancelled } from '../../access/progress.ts';
import { sha256Of } from '../../keys/sha256.ts';
import {
  type ContextDescriptor,
  contextDescriptorSchema,
  DESCRIPTOR_PATH,
} from '../../pcp/context-descriptor.ts';
import { PcpError } from '../../pcp/errors.ts';
import { isJsonObject } from '../../pcp/json.ts';
import {
  MANIFEST_PATH,
  MANIFEST_VERSION,
  type Manifest,
  manifestSchema,
} from '../../pcp/manifest.ts';
import { PCP_VERSION } from '../../pcp/names.ts';
import { HEALTH_NAMESPACE } from '../../pcp/scopes.ts';
import { validate } from '../../pcp/validation.ts';
import { quoted } from '../source/faults.ts';
import type { Source } from '../source/source.ts';
import { type ArchiveFile, type ArchiveKeys, gather } from './archive-file.ts';
import { type ArchivedPage, ContentChecks } from './contents.ts';
import { parseJson, parseJsonAs } from './documents.ts';
import { Findings } from './findings.ts';
import { checkLayout, type FileTable, matchFiles, SIGNATURE_PATH } from './layout.ts';

/** Room for two million files, and just short of the longest string that Node can hold. */
const MAX_MANIFEST_BYTES = 500 * 2 ** 20;

/** An archive that has passed every check of PCP §8.3, apart from inside its locked files. */
export interface Archive {
  manifest: Manifest;
  manifestSha256: string;
  descriptor: ContextDescriptor;
  /** In the manifest's order. */
  files: readonly ArchiveFile[];
  /** By its listed path or its plaintext's name. */
  file(path: string): ArchiveFile | undefined;
  /** The files under `memory/`. `parsePageFile(await file.read())` gives a page. */
  pages: readonly ArchivedPage[];
  /** What the person should know although it is no fault. */
  notes: string[];
}

/**
 * Checks anyone's archive, or throws with the faults found. A file that the keys do not open is no
 * fault: it is marked `locked`, and each mode decides what that means (PCP §8.4 item 6).
 */
export async function openArchive(
  source: Source,
  keys: ArchiveKeys = {},
  oversight: Oversight = {},
): Promise<Archive> {
  const findings = new Findings();
  const { manifest, manifestSha256 } = await readManifest(source, findings);
  const table = matchFiles(source, manifest, keys, findings);
  findings.throwIfAny();
  checkLayout(manifest, table, findings);
  findings.throwIfAny();

  const files = [...new Set(table.values())];
  const checkEach = async (doing: string, check: (file: ArchiveFile) => Promise<void>) => {
    for (const [done, file] of files.entries()) {
      stopIfCancelled(oversight);
      oversight.progress?.(`${doing}: ${done} of ${files.length} files`);
      await findings.about(file.entry.path, () => check(file));
    }
    findings.throwIfAny();
  };
  await checkEach('Checking hashes', (file) => drain(file.stored()));
  await checkEach('Decrypting', tryKeys);

  const descriptor = await readDescriptor(table, findings);
  const contents = new ContentChecks(manifest, descriptor, findings);
  await checkEach('Checking contents', (file) => contents.check(file));
  contents.compareCounts();
  findings.throwIfAny();

  const { pages } = contents;
  const notes = notesOn(source, manifest);
  const file = (path: string) => table.get(path);
  return { manifest, manifestSha256, descriptor, files, file, pages, notes };
}

async function readManifest(
  source: Source,
  findings: Findings,
): Promise<Pick<Archive, 'manifest' | 'manifestSha256'>> {
  const file = source.files.find(({ name }) => name === MANIFEST_PATH);
  if (!file) {
    const problem = `has no ${MANIFEST_PATH}, so it is no PCP archive`;
    const advice = 'holdall import reads other formats';
    throw new PcpError('invalid_input', `${quoted(source.name)} ${problem}; ${advice}`);
  }
  const bytes = await gather(file.open(), MANIFEST_PATH, MAX_MANIFEST_BYTES);
  const manifest = await findings.about(MANIFEST_PATH, () => {
    const value = parseJson(bytes);
    checkVersions(value);
    return validate(manifestSchema, value);
  });
  findings.throwIfAny();
  const manifestSha256 = sha256Of(bytes);
  return { manifest: manifest as Manifest, manifestSha256 };
}

/** PCP §8.6: before the schema, which another version may not follow. */
function checkVersions(manifest: unknown): void {
  const { pcp_version, manifest_version } = isJsonObject(manifest) ? manifest : {};
  if (pcp_version !== PCP_VERSION || manifest_version !== MANIFEST_VERSION) {
    const name = (value: unknown) => (typeof value === 'string' ? quoted(value) : 'not given');
    throw new PcpError(
      'unsupported',
      `pcp_version is ${name(pcp_version)} and manifest_version is ${name(manifest_version)}, ` +
        `but this Holdall reads "${PCP_VERSION}" and "${MANIFEST_VERSION}"`,
    );
  }
}

async function readDescriptor(table: FileTable, findings: Findings): Promise<ContextDescriptor> {
  const file = table.get(DESCRIPTOR_PATH) as ArchiveFile;
  const descriptor = await findings.about(DESCRIPTOR_PATH, async () =>
    parseJsonAs(contextDescriptorSchema, await file.read()),
  );
  findings.throwIfAny();
  return descriptor as ContextDescriptor;
}

async function tryKeys(file: ArchiveFile): Promise<void> {
  if (!file.entry.encryption) {
    return;
  }
  try {
    await drain(file.plaintext());
  } catch (error) {
    if (!(error instanceof PcpError)) {
      throw error;
    }
    file.locked = error;
  }
}

async function drain(content: AsyncIterable<unknown>): Promise<void> {
  for await (const _ of content) {
    // Reading to the end is the check.
  }
}

function notesOn(source: Source, { profile, omitted = [] }: Manifest): string[] {
  const notes = omitted.map(({ what, reason }) => `It leaves out ${quoted(what)} (${reason}).`);
  const wrapper = source.files[0]?.wrapper;
  if (wrapper) {
    notes.push(`Its files lie in ${quoted(wrapper)}, and other servers need them at the top.`);
  }
  if (source.files.some(({ name }) => name === SIGNATURE_PATH)) {
    notes.push(`${SIGNATURE_PATH} was passed over: only its exporter can check it.`);
  }
  for (const { namespace, schema } of profile.extensions ?? []) {
    if (schema && namespace !== HEALTH_NAMESPACE) {
      notes.push(`${namespace} was not checked against its schema, since Holdall fetches none.`);
    }
  }
  return notes;
}
