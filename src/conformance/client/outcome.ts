import { ERROR_CODES, type ErrorCode } from '../../pcp/errors.ts';
import { isJsonObject } from '../../pcp/json.ts';
import { splitScopes } from '../../pcp/scopes.ts';
import { type Answer, challengeOf } from './mcp.ts';
import { failureSchema } from './tool-shapes.ts';

/** How a tool call ended. */
export interface Outcome<Value = unknown> {
  answer: Answer;
  succeeded: boolean;
  /** The structured result of a success, if it has PCP's shape. */
  value?: Value;
  code?: ErrorCode;
  /** Set where the call was refused for want of scopes, in either way that PCP §3.5 allows. */
  missingScopes?: string[];
  violations?: string[];
  /** The result's text blocks. */
  texts: string[];
  summary: string;
}

export function codeAtStartOf(text = ''): ErrorCode | undefined {
  return ERROR_CODES.find((code) => text.startsWith(`${code}: `));
}

export function outcomeOf(answer: Answer): Outcome<never> {
  const { result } = answer;
  const blocks = Array.isArray(result?.content) ? result.content.filter(isJsonObject) : [];
  const texts = blocks.filter(({ type }) => type === 'text').map(({ text }) => String(text));
  if (!result) {
    const challenge = answer.status === 403 ? challengeOf(answer) : undefined;
    const isStepUp = challenge?.error === 'insufficient_scope';
    const missingScopes = isStepUp ? splitScopes(challenge.scope ?? '') : undefined;
    return { answer, succeeded: false, missingScopes, texts, summary: answer.summary };
  }
  if (result.isError !== true) {
    return { answer, succeeded: true, texts, summary: 'success' };
  }
  const error = failureSchema.safeParse(result.structuredContent).data?.error;
  const code = codeAtStartOf(texts[0]) ?? error?.code;
  return {
    answer,
    succeeded: false,
    code,
    missingScopes: code === 'forbidden' ? error?.required_scopes : undefined,
    violations: error?.violations,
    texts,
    summary: code ?? 'a failure without a code',
  };
}

/** Whether any of these appears anywhere in the answer, however its JSON was escaped. */
export function mentions({ answer }: Pick<Outcome, 'answer'>, ...texts: (string | undefined)[]) {
  const whole = JSON.stringify([answer.result ?? answer.json ?? answer.text, answer.headers]);
  return texts.some((text) => text && whole.includes(text));
}
