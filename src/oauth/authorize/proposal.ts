import { toolsetSchema } from '../../pcp/toolsets.ts';
import type { Offer } from '../../people/consent.ts';
import type { GrantView } from '../../people/grant-view.ts';
import type { GrantTerms } from '../../store/context/grants.ts';
import { suggestedSettings } from '../clients/known-clients.ts';
import { readBuckets, startingBuckets } from './bucket-choice.ts';
import type { AuthorizationRequest } from './request.ts';

/** The query parameter and form field that name the grant to update, or say `new`. */
export const CONNECTION = 'holdall_connection';

/** What one consent screen puts before the person. */
export interface Proposal {
  /** The grant that Allow updates. Without one, Allow makes another. */
  updates: GrantView | undefined;
  /** Asked for, and new to this client. */
  added: string[];
  /** Held by the grant that is updated, or else asked for and held by another of the client's. */
  held: string[];
  others: string[];
  buckets: Offer['buckets'];
  terms: GrantTerms;
}

/**
 * A client that registered itself has an id for each install, so when it comes back for more, that
 * is a step-up. Any other id is shared by all devices: only the person knows which this one is.
 */
export function likelyStepUp({ client }: AuthorizationRequest, offer: Offer): string | undefined {
  const [only, another] = offer.existing;
  const asksForMore =
    offer.isExplicit && offer.requested.some((scope) => !only?.scopes.includes(scope));
  return client.source === 'registration' && !another && asksForMore ? only?.id : undefined;
}

export function propose(
  request: AuthorizationRequest,
  offer: Offer,
  grantId: string | undefined,
): Proposal {
  const updates = offer.existing.find((grant) => grant.id === grantId);
  const elsewhere = offer.existing.flatMap((grant) => grant.scopes);
  const held = updates?.scopes ?? offer.requested.filter((scope) => elsewhere.includes(scope));
  const added = offer.requested.filter((scope) => !held.includes(scope));
  const settings = updates
    ? { toolset: updates.toolset, refreshGrace: updates.refresh_grace }
    : suggestedSettings(request.client, request.redirectUri);
  return {
    updates,
    added,
    held,
    others: offer.others.filter((scope) => !held.includes(scope)),
    buckets: offer.buckets,
    terms: {
      scopes: [...held, ...added],
      ...settings,
      partitions: startingBuckets(offer.buckets, updates),
      needsReview: updates?.needs_review ?? false,
    },
  };
}

/** The terms as the person left them. A scope that the screen did not list is ignored. */
export function readTerms(form: URLSearchParams, proposal: Proposal): GrantTerms {
  const listed = [...proposal.held, ...proposal.added, ...proposal.others];
  return {
    scopes: listed.filter((scope) => form.getAll('scope').includes(scope)),
    toolset: toolsetSchema.safeParse(form.get('toolset')).data ?? proposal.terms.toolset,
    refreshGrace: form.has('refresh_grace'),
    partitions: readBuckets(form, proposal.buckets, proposal.terms.partitions),
    needsReview: form.has('needs_review'),
  };
}
