import { z } from 'zod';
import type { Custody } from '../access/custody.ts';
import type { Gate } from '../access/gate.ts';
import type { Log } from '../access/log.ts';
import { controllerInPerson, defineOperation } from '../access/operation.ts';
import type { Runner } from '../access/runner.ts';
import { type Secrets, secretsSchema, slotsFor } from '../custody/secrets.ts';
import { newId } from '../keys/random.ts';
import { PcpError } from '../pcp/errors.ts';
import { contextKindSchema, FOUNDER, handleSchema, labelSchema, slugOf } from '../pcp/names.ts';
import type { Clock } from '../pcp/time.ts';
import { validate } from '../pcp/validation.ts';
import type { Context } from '../store/host/contexts.ts';
import type { HostRecords } from '../store/host/host-records.ts';
import type { NewContext } from '../store/host/new-context.ts';
import type { NewSlot } from '../store/keys/slots.ts';
import type { Store } from '../store/store.ts';

/** What it takes to make or end a context. No context's log could record that for another. */
export interface Hosting {
  store: Store;
  custody: Custody;
  gate: Gate;
  runner: Runner<unknown>;
  clock: Clock;
  log: Log;
  firstContextId: string;
}

export const newContextSchema = z
  .strictObject({
    handle: handleSchema,
    kind: contextKindSchema.default('personal'),
    /** The name of the organization that controls it. Without one, its founder does. */
    organization: labelSchema.optional(),
    /** The founder's. */
    display_name: labelSchema.optional(),
  })
  .refine(
    ({ kind, organization }) => kind !== 'personal' || organization === undefined,
    'no organization can control a personal context; choose the kind work or team',
  );

const foundersSecretsSchema = secretsSchema.partial({ passphrase: true });

export function organizationId(name: string): string {
  return `org:${slugOf(name) || 'controller'}`;
}

/** Only its audit entry matters: the first of a context's log. */
export const recordCreation = defineOperation({
  action: 'context.create',
  input: z.object({}),
  output: z.object({}),
  admit: controllerInPerson,
  worksLocked: true,
  categories: ['principal', 'key'],
  run: (call) => call.commit(async () => ({})),
});

/** For the operator, who becomes its founder. With `secrets`, the host never holds its keys. */
export async function createContext(
  hosting: Hosting,
  input: unknown,
  secrets?: Pick<Secrets, 'recovery_key'> & Partial<Secrets>,
): Promise<Context> {
  const { store, gate, runner } = hosting;
  const { handle, kind, organization, display_name } = validate(newContextSchema, input);
  const id = newId('cx');
  const slots = secrets && (await slotsFor(id, FOUNDER, validate(foundersSecretsSchema, secrets)));
  const context = await store.writeHost(async (host) =>
    foundContext(
      hosting,
      host,
      {
        id,
        handle,
        kind,
        controller: organization === undefined ? FOUNDER : organizationId(organization),
        organization,
        founder: { displayName: display_name, accountId: await host.accounts.operatorId() },
      },
      slots,
    ),
  );
  await runner.run(await gate.asOperator(context), recordCreation, {});
  return context;
}

export async function foundContext(
  { custody }: Hosting,
  transaction: HostRecords,
  context: Omit<NewContext, 'custody'>,
  slots?: readonly NewSlot[],
): Promise<Context> {
  if (!(await transaction.contexts.claimHandle(context.handle))) {
    throw new PcpError('conflict', 'a context has or had that handle; choose another');
  }
  return custody.createContext(transaction, context, slots);
}
