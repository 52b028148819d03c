import type { ServerEvent } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { type Call, defineOperation } from '../../access/operation.ts';
import type { Services } from '../../host/host.ts';
import { sha256Of } from '../../keys/sha256.ts';
import { isJsonObject } from '../../pcp/json.ts';
import { getProfile } from '../../profile/get-profile.ts';
import { listPrompts } from '../prompts/operations.ts';
import { listed } from '../resources/list.ts';
import { readingOf, uriSchema } from '../resources/read.ts';
import { PROFILE_URI, pageAt } from '../resources/uris.ts';
import { listTools } from '../toolset.ts';

const MAX_WATCHED_RESOURCES = 100;

/** Something to watch, named by the event that tells of its change. */
export type Topic = ServerEvent;

/** Checks a `subscriptions/listen` filter. A page that is hidden or absent can be watched alike. */
export const subscribe = defineOperation({
  action: 'subscription.open',
  input: z.object({
    toolsListChanged: z.boolean().optional(),
    promptsListChanged: z.boolean().optional(),
    resourcesListChanged: z.boolean().optional(),
    resourceSubscriptions: z.array(uriSchema).max(MAX_WATCHED_RESOURCES).default([]),
  }),
  output: z.custom<Topic[]>(),
  admit(caller, rawInput) {
    const uris = isJsonObject(rawInput) ? [rawInput.resourceSubscriptions].flat() : [];
    return uris.map((uri) => readingOf(uri)?.tool.operation.admit(caller)).find(Boolean);
  },
  categories: [],
  async run(_call, filter): Promise<Topic[]> {
    const lists = [
      filter.toolsListChanged && 'tools_list_changed',
      filter.promptsListChanged && 'prompts_list_changed',
      filter.resourcesListChanged && 'resources_list_changed',
    ] as const;
    return [
      ...lists.flatMap((kind) => (kind ? [{ kind }] : [])),
      ...filter.resourceSubscriptions.map((uri) => ({ kind: 'resource_updated' as const, uri })),
    ];
  },
});

/** Changes exactly when the topic does in this caller's view. No content stays in memory. */
export async function fingerprintOf(call: Call, services: Services, topic: Topic): Promise<string> {
  return sha256Of(JSON.stringify((await stateOf(call, services, topic)) ?? null));
}

async function stateOf(call: Call, services: Services, topic: Topic): Promise<unknown> {
  switch (topic.kind) {
    case 'tools_list_changed':
      return listTools(call);
    case 'prompts_list_changed':
      return listPrompts(call.caller).map(({ name }) => name);
    case 'resources_list_changed':
      return listed(call, services);
    case 'resource_updated': {
      if (topic.uri === PROFILE_URI) {
        return getProfile.run(call, {}, services);
      }
      const address = pageAt(topic.uri);
      return address && call.records.pages.stampOf(address);
    }
  }
}

/** Whether the topic is made of pages, whose changes the context's change log counts. */
export function isInChangeLog(topic: Topic): boolean {
  return topic.kind === 'resource_updated'
    ? topic.uri !== PROFILE_URI
    : topic.kind === 'resources_list_changed';
}

export function notificationOf(topic: Topic): { method: string; params: { uri?: string } } {
  if (topic.kind === 'resource_updated') {
    return { method: 'notifications/resources/updated', params: { uri: topic.uri } };
  }
  return { method: `notifications/${topic.kind.replace('_', '/')}`, params: {} };
}
