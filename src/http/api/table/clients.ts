import { listScopes } from '../../../oauth/authorize/list-scopes.ts';
import { addClient, listClients, removeClient } from '../../../oauth/clients/preregistered.ts';
import { listClientProgress } from '../../../people/client-progress.ts';
import { editGrant } from '../../../people/grant-changes.ts';
import { listGrants, revokeGrant } from '../../../people/grants.ts';
import { createManagementToken } from '../../../people/management-tokens.ts';
import { readmitGrant } from '../../../people/provider/policy.ts';
import { createScimToken } from '../../../people/scim/token.ts';
import { allowStdioClient } from '../../../people/stdio-grants.ts';
import { createToken, rotateToken } from '../../../people/tokens.ts';
import { CREATES, route } from '../route.ts';

export const CLIENT_ROUTES = [
  route('GET /grants', listGrants, 'List grants, tokens of both kinds among them'),
  route('GET /scopes', listScopes, 'List what can be granted, in plain words'),
  route('PATCH /grants/{id}', editGrant, 'Narrow or widen a grant'),
  route('DELETE /grants/{id}', revokeGrant, 'Revoke a grant or a token'),
  route('POST /grants/{id}/rotate', rotateToken, 'Give an MCP token a new secret'),
  route('POST /grants/{id}/readmit', readmitGrant, 'Let the provider authorize a client again'),
  route('POST /tokens', createToken, 'Make an MCP token', CREATES),
  route('POST /management-tokens', createManagementToken, 'Make a management token', CREATES),
  route('POST /scim-tokens', createScimToken, 'Make a token for the SCIM endpoint', CREATES),
  route('POST /stdio-clients', allowStdioClient, 'Allow a client that connects over stdio'),

  route('GET /client-progress', listClientProgress, 'Show how far each client got in connecting'),
  route('GET /clients', listClients, 'List pre-registered OAuth clients'),
  route('POST /clients', addClient, 'Pre-register an OAuth client', CREATES),
  route('DELETE /clients/{id_or_name}', removeClient, 'Remove a pre-registered client'),
];
