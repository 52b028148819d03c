import { Command, CommanderError, Help } from 'commander';
import { VERSION } from '../host/version.ts';
import { addStdioCommand } from './commands/stdio.ts';
import { explain } from './failure.ts';
import { oneLine, say } from './output.ts';
import { writeResult } from './stdout.ts';

type AddCommand = (program: Command) => void;

/** Runs one command line, and gives its exit code. */
export async function run(args: readonly string[]): Promise<number> {
  try {
    return await dispatch(args, await commandsFor(args));
  } catch (error) {
    fail(explain(error));
    if (process.env.HOLDALL_LOG === 'debug') {
      const { describeError } = await import('../access/log.ts');
      say(JSON.stringify(describeError(error)));
    }
    return 1;
  }
}

/** Assistants wait for `stdio` in every chat, so it loads none of the others. */
async function commandsFor([name]: readonly string[]): Promise<AddCommand[]> {
  return name === 'stdio' ? [addStdioCommand] : (await import('./program.ts')).COMMANDS;
}

/** `help` is given what would go to stdout. */
export function createProgram(commands: AddCommand[], help: (text: string) => void): Command {
  const program = new Command('holdall')
    .description('Your own memory for every AI assistant.')
    .version(VERSION)
    // So that `show --version 2` is not taken for the program's --version.
    .enablePositionalOptions()
    .exitOverride()
    .configureHelp({ subcommandTerm })
    .configureOutput({
      writeOut: help,
      outputError: (text) => fail(`${text.replace(/^error: /, '')} (--help lists what it takes)`),
    });
  for (const addCommand of commands) {
    addCommand(program);
  }
  program.commandsGroup('Learn more:').helpCommand('help [command]', 'show what a command takes');
  addCommonOptions(program);
  return program;
}

/** With their arguments, the program's many commands would leave no room to say what they do. */
function subcommandTerm(command: Command): string {
  return command.parent?.parent ? new Help().subcommandTerm(command) : command.name();
}

async function dispatch(args: readonly string[], commands: AddCommand[]): Promise<number> {
  let help = '';
  const program = createProgram(commands, (text) => {
    help += text;
  });
  try {
    await program.parseAsync(args, { from: 'user' });
    return 0;
  } catch (error) {
    if (!(error instanceof CommanderError)) {
      throw error;
    }
    await writeResult(help);
    return error.exitCode;
  }
}

function addCommonOptions(command: Command): void {
  command
    .option('--context <handle>', 'act on this context (default: the first)')
    .option('-y, --yes', 'answer any confirmation with yes');
  command.commands.forEach(addCommonOptions);
}

function fail(message: string): void {
  say(`holdall: ${oneLine(message)}`);
}
