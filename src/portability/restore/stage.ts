import type { Call } from '../../access/operation.ts';
import { newId } from '../../keys/random.ts';
import { PcpError } from '../../pcp/errors.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { FileKind } from '../../store/context/files.ts';
import { type Uploaded, upload } from '../stored-files.ts';

const WRITES_PER_STEP = 200;
const BYTES_PER_STEP = 2 * 2 ** 20;

export type Write = (records: ContextRecords) => Promise<unknown>;

/** Where a restore puts what nobody may see yet. */
export interface Stage {
  id: string;
  /** Its pages take the keys after this one. */
  lastChange: number;
  add(write: Write, bytes?: number): Promise<void>;
  upload(kind: FileKind, content: Parameters<typeof upload>[2]): Promise<Uploaded>;
  /** Commits `last`, and with it all that was added. */
  publish(pages: number, last: Write): Promise<void>;
  discard(): Promise<void>;
}

/** A dry run reads all that a real one does. */
export const DRY_STAGE: Stage = {
  id: '',
  lastChange: 0,
  async add() {},
  upload: async (kind) => ({ id: '', kind, bytes: 0, sha256: '', chunks: 0 }),
  async publish() {},
  async discard() {},
};

/** `check` runs under the context's lock, at the start and again at the end. */
export async function openStage(call: Call, check: Write): Promise<Stage> {
  const id = newId('rs');
  await call.announce('import.begin');
  await dropStaged(call, async () => true);
  const { lastChange } = await call.step(async (records) => {
    await check(records);
    await records.staging.begin(id);
    return records.staging.state();
  });

  const isOurs = async ({ staging }: ContextRecords) => (await staging.state()).staging === id;
  const uploads: Uploaded[] = [];
  let batch: Write[] = [];
  let batchBytes = 0;

  async function requireOurs(records: ContextRecords): Promise<void> {
    if (!(await isOurs(records))) {
      throw interrupted();
    }
  }

  async function writeBatch(records: ContextRecords): Promise<void> {
    await requireOurs(records);
    for (const write of batch) {
      await write(records);
    }
    batch = [];
    batchBytes = 0;
  }

  return {
    id,
    lastChange,
    async add(write, bytes = 0) {
      batch.push(write);
      batchBytes += bytes;
      if (batch.length >= WRITES_PER_STEP || batchBytes >= BYTES_PER_STEP) {
        await call.step(writeBatch);
      }
    },
    async upload(kind, content) {
      const uploaded = await upload(call, kind, content).catch(async (error) => {
        await requireOurs(call.records);
        throw error;
      });
      uploads.push(uploaded);
      return uploaded;
    },
    publish: (pages, last) =>
      call.commit(async (records) => {
        await writeBatch(records);
        await check(records);
        // Another restore may have begun to clear them away.
        if ((await records.staging.countPagesAfter(lastChange)) !== pages) {
          throw interrupted();
        }
        await last(records);
        await records.staging.publish();
      }),
    async discard() {
      await dropStaged(call, isOurs);
      // Only unfinished ones: a commit can go through although its answer is lost.
      for (const { kind, id } of uploads) {
        await call.step(async ({ files }) => {
          if ((await files.list({ kind, id })).length === 0) {
            await files.remove({ id });
          }
        });
      }
    },
  };
}

async function dropStaged(
  call: Call,
  isMeant: (records: ContextRecords) => Promise<boolean>,
): Promise<void> {
  for (let isLeft = true; isLeft; ) {
    isLeft = await call.step(
      async (records) => (await isMeant(records)) && records.staging.dropSome(),
    );
  }
}

function interrupted(): PcpError {
  return new PcpError('conflict', 'the context was changed meanwhile, so nothing was restored');
}
