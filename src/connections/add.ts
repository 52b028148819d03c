import { resolve } from 'node:path';
import { z } from 'zod';
import { type Call, controllerInPerson, defineOperation } from '../access/operation.ts';
import { newId } from '../keys/random.ts';
import { connectionCategory, connectionIdSchema } from '../pcp/connections.ts';
import { PcpError } from '../pcp/errors.ts';
import { invalidInput } from '../pcp/validation.ts';
import { isFetchable } from '../remote/fetch-json.ts';
import type { Connection, RemoteSource } from '../store/context/connection-shapes.ts';
import { realFolder } from './folder/paths.ts';
import { requireOperator } from './lookup.ts';
import { dropRestored } from './restored.ts';
import { argumentSchema, checkSettingsSuit, settingsSchema, signInWith } from './settings.ts';
import { DEFAULT_TIMEOUT_SECONDS } from './time-limit.ts';
import { connectionViewSchema, viewConnection } from './views.ts';

const MAX_CONNECTIONS = 50;

const newConnectionSchema = settingsSchema.extend({
  id: connectionIdSchema,
  url: z
    .url({ protocol: /^https?$/ })
    .max(2000)
    .optional(),
  private: z.boolean().optional().describe('Command line only: the URL need not be public https'),
  folder: argumentSchema.min(1).optional().describe('Command line only'),
  command: argumentSchema.min(1).optional().describe('Command line only'),
  args: z.array(argumentSchema).max(200).optional(),
});

/** It reaches no server: `refreshTools` does, and no tool is on until it is approved. */
export const addConnection = defineOperation({
  action: 'connection.add',
  input: newConnectionSchema,
  output: connectionViewSchema,
  admit: controllerInPerson,
  categories: [],
  async run(call, input) {
    const { id, label, headers, env } = input;
    call.trail.category(connectionCategory(id));
    const source = await sourceOf(call, input);
    checkSettingsSuit(source.type, input);
    const connection: Connection = {
      id,
      enabled: true,
      key: newId('cn'),
      label,
      source,
      timeoutSeconds: input.timeout_seconds ?? DEFAULT_TIMEOUT_SECONDS,
      signIn: signInWith(headers),
      tools: [],
    };

    return call.commit(async (records) => {
      const taken = await records.connections.ids();
      if (taken.some((other) => other.id === id)) {
        throw new PcpError('conflict', `there is a connection ${id}; remove it, or use another id`);
      }
      if (taken.length >= MAX_CONNECTIONS) {
        throw new PcpError('too_large', `a context has at most ${MAX_CONNECTIONS} connections`);
      }
      await records.connections.save(connection);
      if (headers || env) {
        await records.connections.saveCredentials(id, { headers, env });
      }
      await dropRestored(records, id);
      return viewConnection(connection);
    });
  },
});

async function sourceOf(
  call: Call,
  input: z.infer<typeof newConnectionSchema>,
): Promise<Connection['source']> {
  const { url, folder, command, args = [] } = input;
  if (url && !folder && !command) {
    return remoteSource(call, new URL(url), input.private ?? false);
  }
  if (folder && !url && !command) {
    requireOperator(call, 'connect a folder');
    const real = await realFolder(folder);
    if (!real) {
      throw invalidInput([`${resolve(folder)} is no folder that can be read`]);
    }
    return { type: 'folder', folder: real, isWritable: input.writable ?? false };
  }
  if (command && !url && !folder) {
    requireOperator(call, 'connect a command');
    return { type: 'command', command, args, cwd: process.cwd() };
  }
  throw invalidInput(['give exactly one of a folder, a URL and a command']);
}

function remoteSource(call: Call, url: URL, isPrivate: boolean): RemoteSource {
  if (url.username || url.password) {
    throw invalidInput(['url: must hold no user name or password; give a header instead']);
  }
  if (isPrivate) {
    requireOperator(call, 'connect a private address');
  } else if (!isFetchable(url)) {
    throw invalidInput([
      'url: must be https, with a public host name; the operator can allow another with --private',
    ]);
  }
  return { type: 'remote', url: url.href, isPrivate };
}
