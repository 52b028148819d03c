import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { COMMANDS } from '../../src/cli/program.ts';
import { createProgram } from '../../src/cli/run.ts';
import { NOT_RUN } from './not-run.js';
import { fencedLines, inlineCode, PAGES, read } from './pages.js';
import { prepare } from './samples.js';
import { startTerminal } from './terminal.js';

/** `holdall` where a command can start, or its script, and then its arguments. */
const COMMAND = /(?:^|\| |\$\(|\w=\S* +|exec \S+ )(?:holdall|.*cli\/main\.js) ([^|<>)]*)/;

/** A shell variable for later lines. */
const ASSIGNMENT = /^[a-z]+="[^"(`]*"$/;

const FRESH_DATA = 'export HOLDALL_DATA="$(mktemp -d)"';

const commandsIn = (page) => fencedLines(read(page)).filter((line) => COMMAND.test(line));

const wordsOf = (text) =>
  (text.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));

const excuseFor = (line) => NOT_RUN.find(({ pattern }) => pattern.test(line));

/** The real command line, which checks its arguments and then does nothing. */
function idleProgram() {
  const program = createProgram(COMMANDS, () => {});
  const disarm = (command) => {
    command.configureOutput({ outputError() {} });
    command.commands.forEach(disarm);
    if (command.commands.length === 0) {
      command.action(() => {});
    }
  };
  disarm(program);
  return program;
}

describe.skipIf(process.platform === 'win32')('the commands in fenced blocks', () => {
  let terminal;
  beforeAll(() => {
    terminal = startTerminal();
  });
  afterAll(() => terminal.close());

  it.each(PAGES.filter((page) => commandsIn(page).length > 0))('work in %s', async (page) => {
    let home = terminal.newHome();
    await prepare(home, page);
    for (const line of fencedLines(read(page))) {
      if (line === FRESH_DATA) {
        home = terminal.newHome();
      } else if (ASSIGNMENT.test(line)) {
        home.assign(line);
      } else if (COMMAND.test(line) && excuseFor(line)) {
        const args = wordsOf(COMMAND.exec(line)[1]);
        expect(() => idleProgram().parse(args, { from: 'user' }), line).not.toThrow();
      } else if (COMMAND.test(line)) {
        await home.ok(line);
      }
    }
  });

  it('fail where the command does, and reach no network', async () => {
    const { run } = terminal.newHome();
    expect(await run('holdall show no/such-page')).toMatchObject({ code: 1 });
    expect(await run('holdall serve --port 0')).toEqual({
      code: 1,
      output: expect.stringContaining('used the network'),
    });
  });
});

it('excuses no command that the docs do not have', () => {
  const used = PAGES.flatMap(commandsIn).map(excuseFor);
  expect(NOT_RUN.filter((excuse) => !used.includes(excuse))).toEqual([]);
});

/** A command in a sentence has placeholders and may be partial, so only its names are checked. */
function isKnown(program, words) {
  const child = program.commands.find((command) => command.name() === words[0]);
  if (child) {
    return isKnown(child, words.slice(1));
  }
  const flags = ['--help', ...program.options.map(({ long }) => long)];
  const isUnknownChild = program.commands.length > 0 && /^[a-z]/.test(words[0] ?? '');
  return !isUnknownChild && words.every((word) => !/^--\w/.test(word) || flags.includes(word));
}

it('names only commands and flags that exist, in sentences too', () => {
  const program = idleProgram();
  const unknown = PAGES.flatMap((page) => inlineCode(read(page)))
    .filter((span) => span.startsWith('holdall ') && !span.includes('['))
    .filter((span) => !isKnown(program, wordsOf(span).slice(1)));
  expect(unknown).toEqual([]);
});

it('names only scripts that exist, and fetches no package named holdall', () => {
  const { scripts } = JSON.parse(read('package.json'));
  const code = PAGES.map(read).flatMap((text) => [...fencedLines(text), ...inlineCode(text)]);
  const named = code.flatMap((line) => line.match(/(?<=npm run )[a-z][\w:-]*/g) ?? []);
  const fromRegistry = /\b(npx|npm (i|install|exec))( -\S+)* holdall(@|\s|$)/;
  expect(named.filter((name) => !(name in scripts))).toEqual([]);
  expect(code.filter((line) => fromRegistry.test(line))).toEqual([]);
});
