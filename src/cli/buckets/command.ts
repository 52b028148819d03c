import { type Command, Option } from 'commander';
import { partitionSchema } from '../../pcp/names.ts';
import { type Role, roleSchema } from '../../pcp/rights.ts';
import { createBucket } from '../../people/buckets/create.ts';
import {
  describeBucket,
  emptyBucket,
  removeBucket,
  shareBucket,
} from '../../people/buckets/manage.ts';
import { commandFor } from '../advice.ts';
import { howToUndo, pageCount } from '../bulk.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import { memberId } from '../member-reference.ts';
import { jsonOption } from '../options.ts';
import { print, say } from '../output.ts';
import { type Session, withSession } from '../session.ts';
import { type CopyOptions, copyBucket } from './copy.ts';
import { bucketName, printBuckets, requireBucket, warnOfOpenGrants } from './views.ts';

interface Details {
  label?: string;
  description?: string;
}

/** The action of a command whose first argument names a bucket. */
function onBucket<Options>(
  work: (session: Session, name: string, options: Options, command: Command) => Promise<void>,
) {
  return (name: string, options: Options, command: Command) =>
    withSession(command, async (session) =>
      work(session, await bucketName(session, name), options, command),
    );
}

export function addBucketCommand(program: Command): void {
  const bucket = program
    .command('bucket')
    .description('keep pages apart, so that each client and person sees only their part');

  bucket
    .command('list', { isDefault: true })
    .description('list the buckets, and who has which role')
    .addOption(jsonOption())
    .action((options, command: Command) =>
      withSession(command, (session) => printBuckets(session, options)),
    );

  bucket
    .command('create <name>')
    .description('make a bucket; its name never changes')
    .option('--label <label>', 'what people call it')
    .option('--description <text>', 'what belongs in it, which assistants read')
    .action((name: string, details: Details, command: Command) =>
      withSession(command, (session) => create(session, name, details)),
    );

  bucket
    .command('describe <name>')
    .description("change a bucket's label or description; an empty one removes it")
    .option('--label <label>', 'what people call it')
    .option('--description <text>', 'what belongs in it, which assistants read')
    .action(onBucket(describe));

  bucket
    .command('share <name> <id>')
    .description('give a member a role on a bucket')
    .addOption(
      new Option('--role <role>', 'what they may do')
        .choices(roleSchema.options)
        .makeOptionMandatory(),
    )
    .action((name: string, id: string, { role }: { role: Role }, command: Command) =>
      withSession(command, (session) => share(session, name, id, role)),
    );

  bucket
    .command('unshare <name> <id>')
    .description("take a member's role on a bucket away")
    .action((name: string, id: string, _options, command: Command) =>
      withSession(command, (session) => share(session, name, id, null)),
    );

  bucket
    .command('copy <name>')
    .description("copy a bucket's pages into another context")
    .requiredOption('--to <handle>', 'that context')
    .option('--as <name>', 'the bucket there (default: the same name)')
    .option('--sensitive', 'copy sensitive pages too')
    .addOption(jsonOption())
    .action(onBucket<CopyOptions>(copyBucket));

  bucket
    .command('empty <name>')
    .description("delete a bucket's pages, with undo")
    .action(onBucket(empty));

  bucket.command('remove <name>').description('remove an empty bucket').action(onBucket(remove));
}

async function create(session: Session, name: string, details: Details): Promise<void> {
  const { label, description } = details;
  // The dashboard asks only for a label, so "Studio Work" is taken for one here too.
  const isLabel = label === undefined && !partitionSchema.safeParse(name).success;
  const names = isLabel ? { label: name } : { name, label };
  const made = await session.run(createBucket, { ...names, description });
  await print(made.name);
  if (made.created) {
    say(
      `Made the bucket. Save into it with: ${commandFor(session, `add TEXT --bucket ${made.name}`)}`,
    );
    await warnOfOpenGrants(session, made.name);
  } else {
    say('That bucket exists already, and is unchanged.');
  }
}

async function describe({ run }: Session, name: string, details: Details): Promise<void> {
  const { label, description } = details;
  if (label === undefined && description === undefined) {
    throw new UsageError('say what to change: --label or --description.');
  }
  await run(describeBucket, { name, label, description });
  say(`Changed ${name}.`);
}

async function share(
  session: Session,
  typed: string,
  id: string,
  role: Role | null,
): Promise<void> {
  const name = await bucketName(session, typed);
  const member = await memberId(session, id);
  const principal = member.includes(':') ? member : `human:${member}`;
  const { kind, controller } = session.context;
  if (role && kind === 'personal' && principal.startsWith('human:') && principal !== controller) {
    await requireBucket(session, name);
    throw new UsageError(
      'a personal context has only you in it. Copy the bucket into a team context, and share it ' +
        `there: ${commandFor(session, `bucket copy ${name} --to HANDLE`)}`,
    );
  }
  await session.run(shareBucket, { name, principal, role });
  say(
    `${principal} has ${role ? `the role ${role}` : 'no role'} on ${name}, from their next request on.`,
  );
}

async function empty(session: Session, name: string, _: object, command: Command): Promise<void> {
  const { pages } = await requireBucket(session, name);
  await confirm(command, `This deletes ${pageCount(pages)} in ${name}, and its proposals.`);
  const started = session.host.clock();
  let total = 0;
  for (let isDone = false; !isDone; ) {
    const { deleted, done } = await session.run(emptyBucket, { name });
    total += deleted;
    isDone = done;
  }
  say(`Deleted ${pageCount(total)}. ${howToUndo(session, started, `--bucket ${name}`)}`);
}

async function remove(session: Session, name: string, _: object, command: Command): Promise<void> {
  await requireBucket(session, name);
  await confirm(
    command,
    `This removes ${name}, and hides its deleted pages and the versions that were written in it.`,
  );
  await session.run(removeBucket, { name });
  say(`Removed ${name}.`);
}
