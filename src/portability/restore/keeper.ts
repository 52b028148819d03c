import { DESCRIPTOR_PATH } from '../../pcp/context-descriptor.ts';
import { PcpError } from '../../pcp/errors.ts';
import type { JsonObject } from '../../pcp/json.ts';
import { MANIFEST_PATH } from '../../pcp/manifest.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { StoredFile } from '../../store/context/files.ts';
import { describeContext } from '../export/descriptor.ts';
import { isForeign, type ManifestFacts } from '../export/kept.ts';
import { fileAt, type Plan } from './plan.ts';
import type { Stage } from './stage.ts';

/** Keeps files verbatim, for `export/kept.ts` to give out again (PCP §8.5 item 4, §8.8). */
export class Keeper {
  readonly #files: Omit<StoredFile, 'createdAt'>[] = [];

  constructor(private readonly stage: Stage) {}

  async keep(
    name: string,
    content: Parameters<Stage['upload']>[1],
    details: JsonObject,
  ): Promise<void> {
    this.#files.push({ ...(await this.stage.upload('kept', content)), name, details });
  }

  /** The descriptor, other servers' extension data and connections. */
  async keepFrom(plan: Plan): Promise<void> {
    await this.keep(DESCRIPTOR_PATH, fileAt(plan, DESCRIPTOR_PATH).plaintext(), {});
    const { audit, extensions = [], connections = [] } = plan.archive.manifest;
    for (const file of plan.archive.files.filter(({ name }) => isForeign(name))) {
      const { path, encryption } = file.entry;
      const manifest =
        extensions.find((extension) => path.startsWith(extension.path)) ??
        connections.find((connection) => [path, file.name].includes(connection.path ?? ''));
      await this.keep(path, file.stored(), { manifest, encryption });
    }

    const facts: ManifestFacts = {
      isLogTruncated: audit.truncated,
      connections: connections.filter(({ path }) => path === undefined),
    };
    await this.keep(MANIFEST_PATH, [], { ...facts });
  }

  /** Comes last: the descriptor is good for as long as the context is as it is now. */
  async finish(records: ContextRecords): Promise<void> {
    for (const { id } of await records.files.list({ kind: 'kept' })) {
      await records.files.remove({ id });
    }
    const live = await describeContext(records);
    for (const file of this.#files) {
      const details = file.name === DESCRIPTOR_PATH ? { live } : file.details;
      if (!(await records.files.finish({ ...file, details }))) {
        throw new PcpError('conflict', 'the restore took more than a day, so nothing was restored');
      }
    }
  }
}
