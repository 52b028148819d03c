import type { Prompt as PromptListing } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { type Caller, lacksScopes } from '../../access/caller.ts';
import { defineOperation } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import { isJsonObject } from '../../pcp/json.ts';
import { profileOf } from '../../pcp/scopes.ts';
import { findTool } from '../toolset.ts';
import { PROMPTS, type Prompt } from './catalogue.ts';

/** The prompts that suit the context, and whose tools are all in the caller's toolset. */
function promptsFor(caller: Caller): Prompt[] {
  const type = profileOf(caller.context.kind);
  return PROMPTS.filter(
    ({ tools, profile = type }) =>
      profile === type && tools.every((name) => findTool(caller, name)),
  );
}

function missingScopes(caller: Caller, { tools }: Prompt): string[] {
  const refusals = tools.map((name) => findTool(caller, name)?.operation.admit(caller));
  return [...new Set(refusals.flatMap((refusal) => refusal?.details.requiredScopes ?? []))];
}

function findPrompt(caller: Caller, name: unknown): Prompt | undefined {
  return promptsFor(caller).find((prompt) => prompt.name === name);
}

export function listPrompts(caller: Caller): PromptListing[] {
  return promptsFor(caller)
    .filter((prompt) => missingScopes(caller, prompt).length === 0)
    .map(({ name, title, description, argument }) => ({
      name,
      title,
      description,
      arguments: argument ? [{ name: argument.name, description: argument.description }] : [],
    }));
}

const messageSchema = z.object({
  role: z.literal('user'),
  content: z.object({ type: z.literal('text'), text: z.string() }),
});

export const getPrompt = defineOperation({
  action: 'prompt.get',
  input: z.object({
    name: z.string(),
    arguments: z.record(z.string(), z.string().max(2000)).optional(),
  }),
  output: z.object({ description: z.string(), messages: z.array(messageSchema) }),
  admit(caller, rawInput) {
    const prompt = findPrompt(caller, isJsonObject(rawInput) && rawInput.name);
    const missing = prompt ? missingScopes(caller, prompt) : [];
    return missing.length > 0 ? lacksScopes(missing) : undefined;
  },
  categories: [],
  async run({ caller }, input) {
    const prompt = findPrompt(caller, input.name);
    if (!prompt) {
      throw new PcpError('invalid_input', 'no prompt has that name; list the prompts for theirs');
    }
    const { description, argument } = prompt;
    const value = argument && input.arguments?.[argument.name]?.trim();
    const text = value ? `${prompt.text}\n\n${argument.lead} ${value}` : prompt.text;
    const content = { type: 'text' as const, text };
    return { description, messages: [{ role: 'user' as const, content }] };
  },
});
