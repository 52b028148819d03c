import { z } from 'zod';
import { accessSchema, connectionScopes } from '../pcp/connections.ts';
import { withoutAbsent } from '../pcp/json.ts';
import type { Connection, UpstreamTool } from '../store/context/connection-shapes.ts';
import { noteToolsOf } from './folder/tools.ts';
import { KEY_IN_URL } from './upstream/conceal.ts';
import { accessOf, stateOf, TOOL_STATES } from './upstream/definitions.ts';

const toolViewSchema = z.object({
  name: z.string(),
  title: z.string(),
  description: z.string(),
  state: z.enum(TOOL_STATES),
  access: accessSchema.describe('As approved, or else as suggested'),
  hash: z.string().optional().describe('Names this definition in an approval'),
  input_schema: z.record(z.string(), z.unknown()).optional(),
});

export type ToolView = z.infer<typeof toolViewSchema>;

export const connectionViewSchema = z.object({
  id: z.string(),
  type: z.enum(['folder', 'remote', 'command']),
  label: z.string().optional(),
  enabled: z.boolean(),
  folder: z.string().optional(),
  writable: z.boolean().optional(),
  url: z.string().optional(),
  private: z.boolean().optional(),
  command: z.string().optional(),
  timeout_seconds: z.int(),
  sign_in: z.enum(['none', 'header', 'oauth', 'needed']),
  scopes: z.array(z.string()),
  tools: z.array(toolViewSchema),
});

export type ConnectionView = z.infer<typeof connectionViewSchema>;

export function viewConnection(connection: Connection): ConnectionView {
  const { id, label, enabled, source, signIn } = connection;
  const noteTools = noteToolsOf(connection).map(({ verb, title, description, access }) => ({
    name: `${id}_${verb}`,
    title,
    description,
    state: 'on' as const,
    access,
  }));
  return withoutAbsent({
    id,
    type: source.type,
    label,
    enabled,
    ...settingsOf(connection),
    sign_in: signIn,
    scopes: connectionScopes(id),
    tools: [...noteTools, ...connection.tools.map(viewTool)],
  });
}

function viewTool(tool: UpstreamTool): ToolView {
  const { name, title, description, hash, inputSchema: input_schema } = tool;
  const access = accessOf(tool);
  return { name, title, description, state: stateOf(tool), access, hash, input_schema };
}

/** What may be shown and exported. People put keys in arguments and in URLs, so those may not. */
export function settingsOf({ source, timeoutSeconds: timeout_seconds }: Connection) {
  switch (source.type) {
    case 'folder':
      return { folder: source.folder, writable: source.isWritable, timeout_seconds };
    case 'command':
      return { command: source.command, timeout_seconds };
    case 'remote': {
      const { origin, pathname } = new URL(source.url);
      const url = origin + pathname.replace(KEY_IN_URL, '…');
      return { url, private: source.isPrivate, timeout_seconds };
    }
  }
}
