import type { FC } from 'hono/jsx';
import type { HeldContext } from '../../store/host/accounts.ts';
import { Form } from './layout.tsx';

export const TRANSFER_PATH = '/transfer';

export type ListedContext = HeldContext & { mcpUrl: string };

const TransferOffer: FC<{ context: HeldContext; formToken: string }> = ({ context, formToken }) => (
  <Form action={TRANSFER_PATH} token={formToken}>
    <input type="hidden" name="context" value={context.handle} />
    <input type="hidden" name="organization" value={context.successorOrganization ?? ''} />
    <p class="note">
      You are asked to take control of {context.handle}
      {context.successorOrganization && (
        <>
          {' '}
          for <bdi>{context.successorOrganization}</bdi>
        </>
      )}
      . You would decide who may use it.
    </p>
    <div class="actions">
      <button type="submit" name="answer" value="decline">
        Decline
      </button>
      <button type="submit" name="answer" value="accept" class="primary">
        Take control
      </button>
    </div>
  </Form>
);

/** The signed-in person's own contexts, each with its address. */
export const ContextList: FC<{ contexts: readonly ListedContext[]; formToken: string }> = ({
  contexts,
  formToken,
}) => (
  <>
    {contexts.map((context) => (
      <>
        {(contexts.length > 1 || context.kind !== 'personal') && (
          <h2>
            {context.kind === 'personal' ? 'Personal' : `${context.handle} (${context.kind})`}
          </h2>
        )}
        <code class="block address">{context.mcpUrl}</code>
        {context.successor === context.principal && (
          <TransferOffer context={context} formToken={formToken} />
        )}
      </>
    ))}
  </>
);
