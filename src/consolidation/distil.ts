import { z } from 'zod';
import { frame } from '../pcp/framing.ts';
import { MINUTE } from '../pcp/time.ts';
import { chat } from '../remote/chat.ts';
import { EndpointFailure, type ModelEndpoint } from '../remote/model-endpoint.ts';
import type { Page } from '../store/context/page-sealing.ts';
import type { Source } from './batch.ts';

const ANSWER_MS = 5 * MINUTE;
const MAX_FINDINGS = 5;

const INSTRUCTIONS = `You turn a person's raw notes and conversations into a few lasting memory pages.
Keep only what will still matter in some months: facts, preferences, decisions with their reasons, and ways of doing things.
Give each page one subject, a short title and a few sentences, in the language of its sources. State only what the sources say. Write dates in full. Where sources disagree, prefer the later one.
In "sources", list the number of every block that the page draws on.
Write at most ${MAX_FINDINGS} pages, and none if nothing is worth keeping.
Answer with JSON alone: {"pages": [{"title": "…", "body": "…", "sources": [1]}]}`;

export interface Finding {
  title: string;
  body: string;
  sources: Page[];
}

/** The model chooses words and cites sources. Anything else in its answer is dropped. */
export async function distil(
  endpoint: ModelEndpoint,
  sources: readonly Source[],
  signal: AbortSignal | undefined,
): Promise<Finding[]> {
  const schema = answerSchema(sources.length);
  const messages = [
    { role: 'system', content: INSTRUCTIONS },
    { role: 'user', content: frame(sources.map(toItem)) },
  ];
  const json_schema = { name: 'pages', schema: z.toJSONSchema(schema) };
  const body = { messages, response_format: { type: 'json_schema', json_schema } };
  const { data } = schema.safeParse(jsonIn(await chat(endpoint, body, ANSWER_MS, signal)));
  if (!data) {
    throw new EndpointFailure(
      'gave an answer that is not the JSON it was asked for: try a larger model, or skip this batch',
    );
  }
  return data.pages.map(({ title, body, sources: cited }) => ({
    title: title.replace(/\s+/g, ' ').toWellFormed(),
    body: body.toWellFormed(),
    sources: sources.filter((_, index) => cited.includes(index + 1)).map(({ page }) => page),
  }));
}

function answerSchema(count: number) {
  const finding = z.object({
    title: z.string().trim().min(1).max(120),
    body: z.string().trim().min(1).max(1500),
    sources: z.array(z.int().min(1).max(count)).min(1).max(count),
  });
  return z.object({ pages: z.array(finding).max(MAX_FINDINGS) });
}

/** No path, id or name of a person or client: the model has no use for them. */
function toItem({ page: { frontmatter }, text }: Source, index: number) {
  const { source, updated, valid_from, valid_until } = frontmatter;
  const date = source?.at ?? updated;
  return {
    attributes: { number: index + 1, origin: source?.origin, date, valid_from, valid_until },
    text,
  };
}

/** Some models put their thoughts first, or a code fence around it. */
function jsonIn(answer: string): unknown {
  const text = answer.replace(/^\s*<think>.*?<\/think>/s, '');
  try {
    return JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
  } catch {
    return undefined;
  }
}
