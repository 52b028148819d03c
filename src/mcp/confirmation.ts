import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Caller } from '../access/caller.ts';
import type { Host } from '../host/host.ts';
import { PcpError } from '../pcp/errors.ts';
import { violationsOf } from '../pcp/validation.ts';
import type { Tool } from './tool.ts';

export type Confirmation = 'cannot ask' | 'not asked' | 'given' | 'withheld';

/** Where a call stands with the person. A courtesy, not a guard: the client words the answer. */
export function confirmationOf(server: Server, { mcpReq }: ServerContext): Confirmation {
  const response = inputResponse(mcpReq.inputResponses, 'confirm');
  if (response.kind === 'elicit') {
    return response.action === 'accept' ? 'given' : 'withheld';
  }
  const envelope = mcpReq.envelope as Record<string, ClientCapabilities> | undefined;
  const declared = envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
  const modes = declared?.elicitation;
  // An empty capability means forms.
  return modes && (modes.form || !modes.url) ? 'not asked' : 'cannot ask';
}

/** Gives the question to put first, if any, and throws if the person has said no. */
export async function confirm(
  host: Host,
  caller: Caller,
  { operation, question }: Tool,
  input: unknown,
  confirmation: Confirmation,
): Promise<InputRequiredResult | undefined> {
  if (!question || confirmation === 'cannot ask' || confirmation === 'given') {
    return undefined;
  }
  // Nobody is asked about a call that would be refused anyway.
  if (operation.admit(caller, input) || violationsOf(operation.input, input).length > 0) {
    return undefined;
  }

  if (confirmation === 'withheld') {
    const error = new PcpError('forbidden', 'the user did not confirm this, so nothing changed');
    await host.runner.refuse(caller, operation, error);
    throw error;
  }

  // Audited now, since the answer may never come.
  const ask = {
    ...operation,
    action: 'confirmation.ask',
    output: z.string().optional(),
    run: async (_call: unknown, checked: unknown) => question(checked),
  };
  const message = await host.runner.run(caller, ask, input);
  if (message === undefined) {
    return undefined;
  }
  const requestedSchema = { type: 'object' as const, properties: {} };
  return inputRequired({
    inputRequests: { confirm: inputRequired.elicit({ message, requestedSchema }) },
  });
}
