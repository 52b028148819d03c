import { z } from 'zod';
import { isAtCommandLine } from '../access/caller.ts';
import { controllerInPerson, defineOperation, withoutToken } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { invalidInput } from '../pcp/validation.ts';
import { declareFeature } from '../people/features.ts';
import { isFetchable } from '../remote/fetch-json.ts';
import { isEndpointUrl, KEY_PATTERN } from '../remote/model-endpoint.ts';
import type { ChatEndpoint } from '../store/context/consolidation.ts';

const viewSchema = z.object({
  endpoint: z
    .object({ url: z.string(), model: z.string(), has_key: z.boolean(), private: z.boolean() })
    .nullable(),
});

export type ConsolidationView = z.infer<typeof viewSchema>;

/** The key is never kept from before, so that a new URL cannot be used to read it. */
export const setConsolidation = defineOperation({
  action: 'consolidation.set',
  input: z.object({
    url: z
      .string()
      .max(2000)
      .refine(isEndpointUrl, 'must be an http or https URL with no query or password'),
    model: z.string().regex(/^[!-~]{1,200}$/, "must be the model's name at the endpoint"),
    key: z.string().max(2000).regex(KEY_PATTERN, 'must be one word').optional(),
    private: z.boolean().default(false),
  }),
  output: viewSchema,
  admit: withoutToken(controllerInPerson),
  categories: ['review'],
  run(call, { private: isPrivate, ...named }) {
    if (isPrivate && !isAtCommandLine(call.caller)) {
      throw new PcpError(
        'forbidden',
        "only the operator's command line can name a private endpoint",
      );
    }
    if (!isPrivate && !isFetchable(new URL(named.url))) {
      throw invalidInput([
        'url: must be https with a host name; the operator can allow any other with --private',
      ]);
    }
    const endpoint = { ...named, isPrivate };
    return call.commit(async (records) => {
      await declareFeature(call, records, 'review');
      await records.consolidation.setEndpoint(endpoint);
      return viewOf(endpoint);
    });
  },
});

export const showConsolidation = defineOperation({
  action: 'consolidation.show',
  input: z.object({}),
  output: viewSchema,
  admit: controllerInPerson,
  categories: ['review'],
  run: async ({ records }) => viewOf(await records.consolidation.endpoint()),
});

export const stopConsolidation = defineOperation({
  action: 'consolidation.stop',
  input: z.object({}),
  output: viewSchema,
  admit: controllerInPerson,
  categories: ['review'],
  async run(call) {
    await call.commit((records) => records.consolidation.removeEndpoint());
    return viewOf(undefined);
  },
});

function viewOf(endpoint: ChatEndpoint | undefined): ConsolidationView {
  if (!endpoint) {
    return { endpoint: null };
  }
  const { url, model, key, isPrivate } = endpoint;
  return { endpoint: { url, model, has_key: key !== undefined, private: isPrivate } };
}
