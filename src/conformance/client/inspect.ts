import { frontmatterSchema } from '../../pcp/frontmatter.ts';
import { isJsonObject } from '../../pcp/json.ts';
import { utcSchema } from '../../pcp/time.ts';
import type { Evidence } from '../evidence.ts';
import { codeAtStartOf, type Outcome } from './outcome.ts';
import { faultAgainst } from './published-schema.ts';
import { failureSchema, isStandardTool, type ListedTool, OUTPUTS } from './tool-shapes.ts';

/** The requirements that every result of a standard tool is held to, whichever check called it. */
export function inspect(
  evidence: Evidence,
  name: string,
  listed: ListedTool | undefined,
  { answer, succeeded, texts }: Outcome,
): void {
  if (!answer.result || !isStandardTool(name)) {
    return;
  }
  const structured = answer.result.structuredContent;
  if (!succeeded) {
    const hasCode = codeAtStartOf(texts[0]) !== undefined;
    evidence.expect('TOOL-08', "a failure's text opens with its code", hasCode, `none in ${name}`);
    evidence.expectShape('TOOL-09', 'a failure has a structured error', failureSchema, structured);
    return;
  }
  evidence.expect('TOOL-07', 'a result has a text block', texts.some(Boolean), `none in ${name}`);
  evidence.expectShape('TOOL-06', `${name} answers in PCP's shape`, OUTPUTS[name], structured);
  if (listed?.outputSchema) {
    const fault = faultAgainst(listed.outputSchema, structured);
    evidence.expect('TOOL-06', `${name} answers as its own schema says`, !fault, fault);
  }
  if (isJsonObject(structured)) {
    inspectPages(evidence, structured);
  }
}

function inspectPages(evidence: Evidence, structured: Record<string, unknown>): void {
  const { frontmatter, results, pages, memory } = structured;
  if (frontmatter) {
    evidence.expectShape('MEM-04', 'frontmatter is valid', frontmatterSchema, frontmatter);
  }
  const stamped = [structured, frontmatter, results, pages, memory].flat().filter(isJsonObject);
  for (const time of stamped.flatMap(({ updated, recorded_at }) => [updated, recorded_at])) {
    if (time !== undefined) {
      const isUtc = utcSchema.safeParse(time).success;
      evidence.expect('MEM-10', 'a stamped time ends in Z', isUtc, JSON.stringify(time));
    }
  }
}
