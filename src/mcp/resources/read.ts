import { z } from 'zod';
import { defineOperation } from '../../access/operation.ts';
import type { Services } from '../../host/host.ts';
import { noSuchPage } from '../../memory/locate.ts';
import { isJsonObject } from '../../pcp/json.ts';
import { validate } from '../../pcp/validation.ts';
import { textOf } from '../results.ts';
import type { Tool } from '../tool.ts';
import { memoryReadTool } from '../tools/page-tools.ts';
import { profileGetTool } from '../tools/profile-tools.ts';
import { PROFILE_URI, pageAt } from './uris.ts';

export const uriSchema = z.string().max(1000);

/** A resource is what a tool would give, so it has that tool's scopes and framing. */
export function readingOf(uri: unknown): { tool: Tool; input: object } | undefined {
  if (uri === PROFILE_URI) {
    return { tool: profileGetTool, input: {} };
  }
  const page = typeof uri === 'string' ? pageAt(uri) : undefined;
  return page && { tool: memoryReadTool, input: page };
}

export const readResource = defineOperation({
  action: 'resource.read',
  input: z.object({ uri: uriSchema }),
  output: z.object({
    contents: z.array(z.object({ uri: z.string(), mimeType: z.string(), text: z.string() })),
  }),
  admit: (caller, rawInput) =>
    readingOf(isJsonObject(rawInput) && rawInput.uri)?.tool.operation.admit(caller),
  categories: [],
  async run(call, { uri }, services: Services) {
    const reading = readingOf(uri);
    if (!reading) {
      throw noSuchPage();
    }
    const { operation } = reading.tool;
    for (const category of operation.categories) {
      call.trail.category(category);
    }
    const output = await operation.run(call, validate(operation.input, reading.input), services);
    const next =
      'next_offset' in output
        ? { next_uri: `${uri.split('?')[0]}?offset=${output.next_offset}` }
        : {};
    const { text } = textOf(reading.tool, output, next);
    return { contents: [{ uri, mimeType: 'text/plain', text }] };
  },
});
