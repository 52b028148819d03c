import type { CallToolResult, TextContent } from '@modelcontextprotocol/server';
import type { PcpError } from '../pcp/errors.ts';
import { DATA_NOTICE, frame } from '../pcp/framing.ts';
import { type JsonObject, withoutAbsent } from '../pcp/json.ts';
import type { Tool } from './tool.ts';

function text(content: string): TextContent {
  return { type: 'text', text: content };
}

/** An output as a model reads it: its JSON, except that stored text is framed (PCP §6.2). */
export function textOf(
  tool: Tool,
  output: object,
  extra: object,
): { text: string; isFramed: boolean } {
  const presented = tool.present?.(output);
  if (!presented?.stored.length) {
    return { text: JSON.stringify({ ...output, ...extra }), isFramed: false };
  }
  const json = JSON.stringify({ ...presented.facts, ...extra });
  return { text: `${frame(presented.stored)}\n\n${json}`, isFramed: true };
}

/** Each of the two forms is complete, because some clients show the model only one. */
export function successResult(tool: Tool, output: object, extra: object): CallToolResult {
  if (tool.answersInMarkdown && 'result' in output) {
    return markdownResult(String(output.result), extra);
  }
  const shown = textOf(tool, output, extra);
  const links = tool.link ? [{ type: 'resource_link' as const, ...tool.link(output) }] : [];
  return {
    content: [text(shown.text), ...links],
    structuredContent: { ...(shown.isFramed && { notice: DATA_NOTICE }), ...output, ...extra },
  };
}

function markdownResult(result: string, extra: object): CallToolResult {
  return { content: [text(result)], structuredContent: { result, ...extra } };
}

/** Plurality's callers look for the word, and do not expect `isError`. */
export function markdownErrorResult(error: PcpError): CallToolResult {
  return markdownResult(`Error: ${error.code}: ${error.message}`, errorBody(error));
}

/** Genesys's callers parse the text and look for `error`. They do not expect `isError` either. */
export function jsonErrorResult({ code, message }: PcpError, args: JsonObject): CallToolResult {
  const body = withoutAbsent({
    error: `${code}: ${message}`,
    retryable: code === 'rate_limited' || code === 'locked' || code === 'internal',
    node_id: code === 'not_found' ? args.node_id : undefined,
  });
  return { content: [text(JSON.stringify(body))], structuredContent: body };
}

export function errorBody({ code, message, details }: PcpError): { error: object } {
  const { requiredScopes, violations, headings, complaint, report } = details;
  return {
    error: withoutAbsent({
      code,
      message,
      required_scopes: requiredScopes,
      violations,
      headings,
      complaint,
    }),
    ...(report && { report }),
  };
}

/** PCP §6.3. */
export function errorResult(error: PcpError): CallToolResult {
  const content = [text(`${error.code}: ${error.message}`)];
  const { headings, complaint } = error.details;
  if (headings) {
    content.push(text(frame([{ attributes: { kind: 'page' }, text: headings.join('\n') }])));
  }
  if (complaint) {
    content.push(text(frame([{ attributes: { kind: 'connection' }, text: complaint }])));
  }
  const structuredContent = {
    ...errorBody(error),
    ...(content.length > 1 && { notice: DATA_NOTICE }),
  };
  return { isError: true, content, structuredContent };
}
