import type { Command } from 'commander';
import {
  disableExtension,
  enableExtension,
  listExtensions,
  registerExtension,
} from '../../profile/extensions.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { printListing, say } from '../output.ts';
import { withSession } from '../session.ts';
import { parseJsonObject, readText } from '../text-input.ts';

export function addExtensionCommand(profile: Command): void {
  const extension = profile.command('extension').description('manage extension namespaces');

  extension
    .command('list', { isDefault: true })
    .description('list the extensions and their scopes')
    .addOption(jsonOption())
    .action((options: JsonOption, command: Command) =>
      withSession(command, async ({ run }) => {
        const { extensions } = await run(listExtensions);
        await printListing(options, {
          json: { extensions },
          heading: ['NAMESPACE', 'STATE', 'SCOPES'],
          rows: extensions.map(({ namespace, enabled, scopes }) => [
            namespace,
            enabled ? 'enabled' : 'disabled',
            scopes.join(' '),
          ]),
          whenEmpty: 'There are no extensions.',
        });
      }),
    );

  extension
    .command('add <namespace> <schema-file>')
    .description('register a namespace such as org.example.pets, or replace its JSON Schema')
    .action(async (namespace: string, file: string, _options, command: Command) => {
      const schema = parseJsonObject(await readText(file), file);
      await withSession(command, async ({ run }) => {
        const { scopes } = await run(registerExtension, { namespace, schema });
        say(`Registered ${namespace}. Clients reach it with ${scopes.join(' and ')}.`);
      });
    });

  const switches = [
    ['enable', enableExtension, 'serve an extension again'],
    ['disable', disableExtension, 'stop serving an extension, and keep its data'],
  ] as const;
  for (const [verb, operation, description] of switches) {
    extension
      .command(`${verb} <namespace>`)
      .description(description)
      .action((namespace: string, _options, command: Command) =>
        withSession(command, async ({ run }) => {
          await run(operation, { namespace });
          say(`${namespace} is ${verb}d.`);
        }),
      );
  }
}
