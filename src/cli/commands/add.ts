import { type Command, Option } from 'commander';
import { addPage } from '../../memory/add-page.ts';
import { readPage } from '../../memory/read-page.ts';
import { titleFrom } from '../../memory/titles.ts';
import { writePage } from '../../memory/write-page.ts';
import { PcpError } from '../../pcp/errors.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { pathSchema } from '../../pcp/names.ts';
import { splitFrontmatter } from '../../pcp/page-file.ts';
import { commandFor } from '../advice.ts';
import { existingBucketName } from '../buckets/views.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import { bucketOption, commaList, type JsonOption, jsonOption } from '../options.ts';
import { say } from '../output.ts';
import { isNotFound, pathMeant, printReceipt } from '../page-reference.ts';
import { type Session, withSession } from '../session.ts';
import { readText } from '../text-input.ts';

interface Options extends JsonOption {
  file?: string;
  title?: string;
  path?: string;
  tags?: string[];
  bucket?: string;
  sensitive?: boolean;
  append?: boolean;
  replace?: boolean;
}

export function addAddCommand(program: Command): void {
  program
    .command('add [text...]')
    .description('save a page, from the arguments, a file or standard input')
    .option('--file <file>', 'a text or Markdown file')
    .option('--title <title>', 'default: the first line')
    .option('--path <path>', 'default: made from the title, under notes/')
    .option('--tags <tags>', 'separated by commas; --append adds them to those it has', commaList)
    .addOption(bucketOption('the bucket to keep it in'))
    .option('--sensitive', 'hide it from clients that lack memory.sensitive:read')
    .option('--append', 'add to the page at --path')
    .addOption(new Option('--replace', 'replace the page at --path').conflicts('append'))
    .addOption(jsonOption())
    .action(add);
}

async function add(words: string[], options: Options, command: Command): Promise<void> {
  const { path: typed } = options;
  const mode = modeOf(options);
  if (mode !== 'create' && typed === undefined) {
    throw new UsageError(`--${mode} needs --path, to say which page.`);
  }
  const text = await textOf(words, options);

  await withSession(command, async (session) => {
    const { run } = session;
    const bucket = await existingBucketName(session, options.bucket);
    const path = typed && mode !== 'create' ? await pathMeant(session, typed) : typed;
    // Appending to a path where no page is would make one, so a namesake is only a guess.
    if (path !== typed && (mode === 'replace' || pathSchema.safeParse(typed).success)) {
      await confirm(command, `This ${mode === 'replace' ? 'replaces' : 'appends to'} ${path}.`);
    }
    const earlierTags = path && options.append && options.tags ? await tagsAt(session, path) : [];
    const tags = options.tags && [...new Set([...earlierTags, ...options.tags])];
    const page = withOptions(text, { ...options, bucket, tags });
    const saving =
      path === undefined ? run(addPage, page) : run(writePage, { ...page, path, mode });
    const receipt = await saving.catch((error: unknown) => {
      const isTaken = mode === 'create' && error instanceof PcpError && error.code === 'conflict';
      throw isTaken ? new UsageError('that path is taken. Add --append or --replace.') : error;
    });
    await printReceipt(receipt, options);
    if (receipt.similar && !options.json) {
      say(`To do that: ${commandFor(session, `link ${receipt.path} supersedes PATH`)}`);
    }
  });
}

async function tagsAt({ run }: Session, path: string): Promise<string[]> {
  try {
    return (await run(readPage, { path })).frontmatter.tags ?? [];
  } catch (error) {
    if (isNotFound(error)) {
      return [];
    }
    throw error;
  }
}

function modeOf({ append, replace }: Options): 'create' | 'append' | 'replace' {
  if (append) {
    return 'append';
  }
  return replace ? 'replace' : 'create';
}

async function textOf(words: string[], { file }: Options): Promise<string> {
  const given = words.join(' ');
  const isGiven = words.length > 0 && given !== '-';
  if (isGiven && file !== undefined) {
    throw new UsageError('give the text either as arguments or with --file.');
  }
  const text = isGiven ? given : await readText(file);
  if (text.trim() === '') {
    throw new UsageError(
      'there is no text to save. Give it as arguments, on stdin or with --file.',
    );
  }
  return text;
}

/** Options win over a frontmatter block that opens the text. */
function withOptions(text: string, options: Options) {
  const { path, title, tags, sensitive, bucket: partition } = options;
  const { data, body } = splitFrontmatter(text);
  // A page that exists keeps its title.
  const defaults = path && modeOf(options) === 'create' ? { title: titleFrom(body) ?? path } : {};
  const sensitivity = sensitive ? 'sensitive' : undefined;
  const given = withoutAbsent({ title, tags, sensitivity, partition });
  const frontmatter = { ...defaults, ...data, ...given };
  return Object.keys(frontmatter).length > 0 ? { body, frontmatter } : { body };
}
