import { z } from 'zod';
import { askModel } from './ask-model.ts';
import type { ModelEndpoint } from './model-endpoint.ts';

const choiceSchema = z.object({ message: z.object({ content: z.string() }) });
const answerSchema = z.object({ choices: z.tuple([choiceSchema], choiceSchema) });

/** The text of one chat completion. */
export async function chat(
  endpoint: ModelEndpoint,
  body: object,
  milliseconds: number,
  signal?: AbortSignal,
): Promise<string> {
  const request = { path: 'chat/completions', body, answer: answerSchema, milliseconds, signal };
  const { choices } = await askModel(endpoint, request);
  return choices[0].message.content;
}
