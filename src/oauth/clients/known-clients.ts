import { DEFAULT_TOOLSET } from '../../pcp/toolsets.ts';
import type { GrantTerms } from '../../store/context/grants.ts';
import type { OAuthClient } from '../../store/host/oauth-clients.ts';

/** Clients that replay a rotated refresh token from parallel calls or idle windows. */
const REPLAYING_CLIENTS = [
  // anthropics/claude-code#74250. It may append the server's name in brackets.
  { name: /^Claude Code\b/ },
  // openai/codex#46028
  { name: /^Codex\b/ },
  // comet-ml/opik#8286, seen from a server.
  { callbackHost: 'claude.ai' },
];

/** What the consent screen starts with. A name proves nothing, so the person sees these and decides. */
export function suggestedSettings(
  client: OAuthClient,
  redirectUri: string,
): Pick<GrantTerms, 'toolset' | 'refreshGrace'> {
  const { protocol, hostname } = new URL(redirectUri);
  const host = protocol === 'https:' ? hostname : '';
  return {
    toolset: host === 'chatgpt.com' ? 'chatgpt' : DEFAULT_TOOLSET,
    refreshGrace: REPLAYING_CLIENTS.some(
      ({ name, callbackHost }) => name?.test(client.name) || callbackHost === host,
    ),
  };
}
