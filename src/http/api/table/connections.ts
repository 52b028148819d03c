import { addConnection } from '../../../connections/add.ts';
import { decideTools, refreshTools } from '../../../connections/approvals.ts';
import { changeConnection } from '../../../connections/change.ts';
import { listConnections, showConnection } from '../../../connections/list.ts';
import { removeConnection } from '../../../connections/remove.ts';
import { beginSignIn, finishSignIn } from '../../../connections/sign-in.ts';
import { CREATES, route } from '../route.ts';

export const CONNECTION_ROUTES = [
  route('GET /connections', listConnections, 'List connections and their tools'),
  route('POST /connections', addConnection, 'Add an MCP server by its URL', CREATES),
  route('GET /connections/{id}', showConnection, 'Show a connection and its tools'),
  route('PATCH /connections/{id}', changeConnection, 'Change its settings, or turn it on or off'),
  route('DELETE /connections/{id}', removeConnection, 'Remove it, its credentials and its scopes'),
  route('POST /connections/{id}/refresh', refreshTools, 'Ask its server which tools it has'),
  route('PATCH /connections/{id}/tools', decideTools, 'Approve tools, or turn them off'),
  route('POST /connections/{id}/sign-in', beginSignIn, 'Begin an OAuth sign-in at its server'),
  route('POST /connections/{id}/sign-in/finish', finishSignIn, 'Pass on what the browser brought'),
];
