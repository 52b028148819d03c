import { setProvider } from '../../../oauth/provider/set-provider.ts';
import { describeActivity } from '../../../people/activity.ts';
import { listAudit } from '../../../people/audit.ts';
import { addDelegation, removeDelegation } from '../../../people/delegations.ts';
import { inviteMember } from '../../../people/invitations.ts';
import { addMember, listMembers, removeMember, updateMember } from '../../../people/members.ts';
import { listNamedAudit } from '../../../people/named-audit.ts';
import { linkMember, unlinkMember } from '../../../people/provider/links.ts';
import { setPolicy } from '../../../people/provider/policy.ts';
import { removeProvider, showProvider } from '../../../people/provider/settings.ts';
import {
  acceptTransfer,
  cancelTransfer,
  offerTransfer,
  showTransfer,
} from '../../../people/transfer.ts';
import { CREATES, route } from '../route.ts';

export const PEOPLE_ROUTES = [
  route('GET /principals', listMembers, 'List members'),
  route('POST /principals', addMember, 'Add a person or an agent', CREATES),
  route('PATCH /principals/{id}', updateMember, 'Rename, promote, suspend or resume a member'),
  route('DELETE /principals/{id}', removeMember, 'Offboard a member'),
  route('POST /principals/{id}/invitation', inviteMember, 'Make a link to join by', CREATES),
  route('PUT /delegations/{agent}/{human}', addDelegation, 'Let an agent act for a person'),
  route('DELETE /delegations/{agent}/{human}', removeDelegation, 'End a delegation'),

  route('GET /transfer', showTransfer, 'Show to whom control is on offer'),
  route('PUT /transfer', offerTransfer, 'Offer control of the context to a member'),
  route('DELETE /transfer', cancelTransfer, 'Withdraw or decline the offer'),
  route('POST /transfer/accept', acceptTransfer, 'Take control as it was offered'),

  route('GET /provider', showProvider, "Show the organization's OpenID Connect provider"),
  route('PUT /provider', setProvider, 'Set the provider'),
  route('DELETE /provider', removeProvider, 'Remove the provider'),
  route('PUT /provider/policy', setPolicy, 'Set what the provider may authorize by itself'),
  route('POST /principals/{id}/bind', linkMember, "Link a member to the provider's subject"),
  route('DELETE /principals/{id}/bind', unlinkMember, 'Unlink a member from the provider'),

  route('GET /audit', listAudit, 'Read the access log, newest first'),
  route('GET /audit/named', listNamedAudit, 'Read the access log with the titles of its pages'),
  route('GET /activity', describeActivity, "Count assistants' calls by day"),
];
