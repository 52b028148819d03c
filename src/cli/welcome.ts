import type { Settings } from '../host/settings.ts';
import { stdioEntry, withToken } from './stdio-entry.ts';
import { describeDatabase } from './storage.ts';

export interface Started {
  origin: string;
  sockets: string[];
  /** Absent for the first context. */
  handle?: string;
  needsToken: boolean;
  enrolmentLink?: string;
  settings: Settings;
}

/** What `serve` prints: where things are, and what to do next. */
export function welcome(started: Started): string {
  const { origin, sockets, handle, needsToken, enrolmentLink, settings } = started;
  const path = `${handle ? `/c/${handle}` : ''}/mcp`;
  const places = [
    `MCP URL      ${origin}${path}`,
    ...settings.alternateUrls.map((alternate) => `Also at      ${alternate}${path}`),
    ...(settings.publicUrl ? [`Listening on ${sockets.join(' and ')}`] : []),
    `Dashboard    ${origin}`,
    `Data folder  ${settings.dataFolder}`,
    `Database     ${describeDatabase(settings)}`,
  ];
  const steps = [
    ...(enrolmentLink
      ? [`To choose your password, open this link (it works once):\n${indent(enrolmentLink)}`]
      : []),
    'Paste the MCP URL into an assistant, and approve it on the page that opens.',
    'For an assistant that starts its own servers, put this in its MCP config, with the\n' +
      `   ${needsToken ? 'token that is its key' : "assistant's name after --client"}:\n` +
      indent(stdioConfig(started)),
  ];
  return [
    'Holdall is running.',
    indent(places.join('\n')),
    ...steps.map((step, index) => `${index + 1}. ${step}`),
    'Press Ctrl+C to stop.',
  ].join('\n\n');
}

function stdioConfig({ settings, handle, needsToken }: Started): string {
  const entry = stdioEntry(settings, 'desktop', handle);
  const members = Object.entries(needsToken ? withToken(entry) : entry).map(
    ([name, value]) => `  "${name}": ${JSON.stringify(value)}`,
  );
  return `{"mcpServers": {"holdall": {\n${members.join(',\n')}\n}}}`;
}

function indent(text: string): string {
  return text.replace(/^/gm, '   ');
}
