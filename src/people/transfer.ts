import { z } from 'zod';
import { type Caller, isController } from '../access/caller.ts';
import { controllerInPerson, defineOperation, inPerson } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { isHuman, isOrganization, labelSchema } from '../pcp/names.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import { isScimToken } from '../store/context/grants.ts';
import { organizationId } from './contexts.ts';
import { revokeGrants } from './grants.ts';
import { endOpenOffers } from './members/offboarding.ts';
import { auditMember, memberIdSchema, requireMember } from './members/roll.ts';
import { dropProvider } from './provider/settings.ts';

const NO_OFFER = { successor: null, successorOrganization: null };

/** The current controller's half of a transfer (PCP §9.2.1). It replaces any earlier offer. */
export const offerTransfer = defineOperation({
  action: 'context.offer_transfer',
  input: z.object({
    to: memberIdSchema.refine(isHuman, 'must be a person'),
    /** The organization for which they take it over, as its first admin. */
    organization: labelSchema.optional(),
  }),
  output: z.object({}),
  admit: controllerInPerson,
  categories: ['principal'],
  run(call, { to, organization = null }) {
    if (call.caller.context.kind === 'personal') {
      throw new PcpError('unsupported', 'a personal context always stays with its person');
    }
    return call.commit(async (records) => {
      await requireMember(call, records, to);
      const { controller } = await records.control.current();
      if (to === controller && organization === null) {
        throw invalidInput(['to: that is the controller already']);
      }
      await records.control.save({
        controller,
        successor: to,
        successorOrganization: organization,
      });
      return {};
    });
  },
});

/** The offer that stands, to the two sides of it. */
export const showTransfer = defineOperation({
  action: 'context.show_transfer',
  input: z.object({}),
  output: z.object({
    offer: z.object({ to: z.string(), organization: z.string().optional() }).nullable(),
  }),
  admit: inPerson,
  categories: ['principal'],
  async run({ caller, records }) {
    const { successor: to, successorOrganization } = await records.control.current();
    const isParty = to !== null && (isController(caller) || to === caller.principal);
    return { offer: isParty ? { to, organization: successorOrganization ?? undefined } : null };
  },
});

/** The controller withdraws an offer, or its receiver declines it. */
export const cancelTransfer = defineOperation({
  action: 'context.cancel_transfer',
  input: z.object({}),
  output: z.object({}),
  admit: inPerson,
  categories: ['principal'],
  run(call) {
    return call.commit(async (records) => {
      const { controller } = await requireOffer(call.caller, records);
      await records.control.save({ controller, ...NO_OFFER });
      return {};
    });
  },
});

/** The other half. The former controller and admins stay on as members, with their buckets. */
export const acceptTransfer = defineOperation({
  action: 'context.transfer',
  input: z.object({
    /** As it was offered, so that an offer which has changed meanwhile is not taken unseen. */
    organization: labelSchema.optional(),
  }),
  output: z.object({ controller: z.string() }),
  admit: inPerson,
  endsKeyCopies: true,
  categories: ['principal'],
  run(call, { organization }) {
    const { principal } = call.caller;
    return call.commit(async (records) => {
      const offer = await records.control.current();
      if (offer.successor !== principal || offer.successorOrganization !== (organization ?? null)) {
        throw noOffer();
      }
      await dropProvider(call, records);
      await revokeGrants(call, records, isScimToken);
      await endOpenOffers(records);
      for (const member of await records.principals.all()) {
        await records.principals.save({
          ...member,
          isAdmin: organization !== undefined && member.id === principal,
          status: isOrganization(member.id) ? 'removed' : member.status,
        });
      }
      const controller = organization ? await addOrganization(records, organization) : principal;
      await records.control.save({ controller, ...NO_OFFER });
      auditMember(call, offer.controller);
      auditMember(call, controller);
      return { controller };
    });
  },
});

async function addOrganization({ principals }: ContextRecords, name: string): Promise<string> {
  const taken = (await principals.all()).map(({ id }) => id);
  const plain = organizationId(name);
  let id = plain;
  for (let count = 2; taken.includes(id); count++) {
    id = `${plain}-${count}`;
  }
  await principals.save({
    id,
    status: 'active',
    displayName: name,
    isAdmin: false,
    accountId: null,
  });
  return id;
}

/** An offer is between the controller and its receiver. */
async function requireOffer(caller: Caller, { control }: ContextRecords) {
  const { successor, ...offer } = await control.current();
  if (successor === null || !(isController(caller) || successor === caller.principal)) {
    throw noOffer();
  }
  return { ...offer, successor };
}

function noOffer(): PcpError {
  return new PcpError('not_found', 'no such transfer is on offer');
}
