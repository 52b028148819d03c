import type { CallToolResult } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { PcpError } from '../../pcp/errors.ts';
import { isJsonObject, withoutAbsent } from '../../pcp/json.ts';
import { MAX_RESULT_BYTES } from '../../pcp/limits.ts';
import { startWithin, textSize } from '../../pcp/text-size.ts';
import type { Conceal } from './conceal.ts';

const MAX_COMPLAINT_BYTES = 4000;

export const upstreamResultSchema = z.object({
  text: z.string().describe("The server's answer"),
  data: z.record(z.string(), z.unknown()).optional().describe('Its structured form, if it fits'),
  truncated: z.boolean().optional().describe('The answer was longer: ask for less'),
  omitted: z.array(z.string()).optional().describe('Kinds of content that are not passed on'),
});

export type UpstreamResult = z.infer<typeof upstreamResultSchema>;

/** Bounded, and without any credential that the server repeats. A failed result throws. */
export function resultOf(id: string, result: CallToolResult, conceal: Conceal): UpstreamResult {
  const { content = [], structuredContent } = result;
  const json = structuredContent === undefined ? '' : JSON.stringify(structuredContent);
  const texts = content.map(textOf).filter((text) => text !== undefined);
  const whole = conceal(texts.join('\n\n') || json).toWellFormed();
  if (result.isError) {
    const complaint = startWithin(whole, MAX_COMPLAINT_BYTES);
    throw new PcpError('invalid_input', `${id} did not accept the call, and says why`, {
      complaint,
    });
  }

  const text = startWithin(whole, MAX_RESULT_BYTES);
  const fits = textSize(text) + Buffer.byteLength(json) <= MAX_RESULT_BYTES;
  const isPassedOn = fits && isJsonObject(structuredContent) && conceal(json) === json;
  const omitted = content.filter((block) => textOf(block) === undefined).map(({ type }) => type);
  return withoutAbsent({
    text,
    data: isPassedOn ? structuredContent : undefined,
    truncated: text.length < whole.length || undefined,
    omitted: omitted.length > 0 ? [...new Set(omitted)] : undefined,
  });
}

function textOf(block: CallToolResult['content'][number]): string | undefined {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'resource':
      return 'text' in block.resource ? block.resource.text : undefined;
    case 'resource_link':
      return `${block.name}: ${block.uri}`;
    default:
      return undefined;
  }
}
