import { COMMANDS } from '#dist/cli/program.js';
import { createProgram } from '#dist/cli/run.js';
import { code, linksTo, nested, prose, sentence } from './markdown.js';

export function commandReference() {
  const program = createProgram(COMMANDS, () => {});
  const common = program.options.filter(({ long }) => long !== '--version');
  const shown = new Set(['--json', ...common.map(({ long }) => long)]);

  function details(command) {
    const help = command.createHelp();
    const options = command.options.filter(({ long }) => !shown.has(long));
    return [
      ...command.registeredArguments
        .filter(({ argChoices, description }) => argChoices || description)
        .map((argument) => item(placeholder(argument), help.argumentDescription(argument))),
      ...options.map((option) => item(flagsOf(option), help.optionDescription(option))),
    ];
  }

  function section(command) {
    const heading = `## ${command.name()}`;
    if (command.commands.length === 0) {
      const summary = `${code(usageOf(command))}: ${prose(command.description())}`;
      return [heading, summary, details(command).join('\n')].filter(Boolean);
    }
    const lines = leavesOf(command).flatMap((leaf) => [
      item(usageOf(leaf), leaf.description()),
      ...nested(details(leaf)),
    ]);
    return [heading, sentence(command.description()), lines.join('\n')];
  }

  return [
    '# Command reference',
    'Every command of `holdall`. [The command line](cli.md) has what they have in common.\n' +
      'What stands in `[ ]` can be left out. Each takes `--help`, and:',
    common.map((option) => item(flagsOf(option), option.description)).join('\n'),
    linksTo(program.commands.map((command) => command.name())),
    ...program.commands.flatMap(section),
  ];
}

const item = (term, text) =>
  `- ${code(term)}: ${prose(text.replaceAll(/"([\w-]+)"(?!:)/g, '`$1`'))}`;

function leavesOf(command) {
  return command.commands.length === 0 ? [command] : command.commands.flatMap(leavesOf);
}

function usageOf(command) {
  return [
    ...namesOf(command),
    ...command.registeredArguments.map(placeholder),
    ...command.options.filter(({ mandatory }) => mandatory).map(flagsOf),
    ...(command.options.some(({ long }) => long === '--json') ? ['[--json]'] : []),
  ].join(' ');
}

function namesOf(command) {
  const { parent } = command;
  if (!parent) {
    return [command.name()];
  }
  // Commander has no public way to ask which subcommand runs when none is named.
  const isDefault = parent._defaultCommandName === command.name();
  return [...namesOf(parent), isDefault ? `[${command.name()}]` : command.name()];
}

function placeholder(argument) {
  const name = `${argument.name().toUpperCase()}${argument.variadic ? '…' : ''}`;
  return argument.required ? name : `[${name}]`;
}

function flagsOf({ flags }) {
  return flags.replace(/<(.+)>/, (_all, name) => name.toUpperCase().replace('...', '…'));
}
