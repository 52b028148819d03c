import type { z } from 'zod';
import type { listConnections } from '../../connections/list.ts';
import type { ConnectionView, ToolView } from '../../connections/views.ts';
import { connectionScope } from '../../pcp/connections.ts';
import { commandFor } from '../advice.ts';
import { oneLine, type Row } from '../output.ts';
import type { Session } from '../session.ts';

export function isWaiting({ state }: ToolView): boolean {
  return state === 'new' || state === 'changed';
}

export function rowsOf(listing: z.infer<typeof listConnections.output>): Row[] {
  return [
    ...listing.connections.map((view) => {
      const { id, type, tools, folder, url, command, label } = view;
      const on = `${tools.filter(({ state }) => state === 'on').length} on`;
      const waiting = tools.filter(isWaiting).length;
      const count = waiting > 0 ? `${on}, ${waiting} to approve` : on;
      return [id, type, stateOf(view), count, folder ?? url ?? command, label];
    }),
    ...listing.restored.map(({ id, type, settings = {}, label }) => {
      const source = settings.folder ?? settings.url ?? settings.command ?? '';
      return [id, type, 'restored: add it again', '', String(source), label];
    }),
    ...listing.damaged.map((id) => [id, '', 'damaged: remove it']),
  ];
}

function stateOf({ enabled, sign_in }: ConnectionView): string {
  if (!enabled) {
    return 'disabled';
  }
  return sign_in === 'needed' ? 'needs a sign-in' : 'enabled';
}

export function nextStep(session: Session, { id, sign_in, tools }: ConnectionView): string {
  if (sign_in === 'needed') {
    return (
      `Its server wants a sign-in: ${commandFor(session, `connection login ${id}`)}\n` +
      `Or give it a key: ${commandFor(session, `connection set ${id} --header Authorization`)}`
    );
  }
  const waiting = tools.filter(isWaiting).length;
  if (waiting > 0) {
    const approve = commandFor(session, `connection approve ${id}`);
    return `Tools that stay off until you approve them: ${waiting}. See: ${approve}`;
  }
  const on = tools.filter(({ state }) => state === 'on');
  const scopes = [...new Set(on.map(({ access }) => connectionScope(id, access)))].sort();
  return on.length === 0
    ? 'It has no tool that is on.'
    : `It offers ${on.map(({ name }) => name).join(', ')}.\n` +
        `No client has them until you allow ${scopes.join(' or ')}: at its consent screen, or ` +
        `with ${commandFor(session, 'grants edit NAME --add SCOPE')}.`;
}

/** Every word of the tool that a model will read. */
export function describeTool({ name, title, description, access, input_schema }: ToolView): string {
  const lines = [title, description, `Takes ${JSON.stringify(input_schema?.properties)}`];
  const heading = `${name}: ${access === 'read' ? 'only reads' : 'can change things'}`;
  return [heading, ...lines.filter(Boolean).map((line) => `    ${oneLine(line)}`)].join('\n');
}
