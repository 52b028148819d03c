import { usePlace } from '../../api/place.ts';
import type { Output } from '../../api/types.ts';
import { keyPage } from '../../shared/key-pages.ts';
import { Card } from '../../ui/layout.tsx';

export function Custody({ custody }: Pick<Output<'GET /keys'>, 'custody'>) {
  const { handle, is_controller, needs_unlock, session } = usePlace();
  const setup = keyPage(handle, 'keys/setup');
  if (custody === 'host') {
    return (
      <Card
        title="This server holds the keys"
        lead="Whoever runs it can open this memory, and can let you back in. With your own keys only a passphrase opens it, and nobody can reset that."
        actions={
          is_controller && (
            <a className="button primary" href={setup}>
              Hold my own keys
            </a>
          )
        }
      />
    );
  }

  const actions = needs_unlock ? (
    <a className="button primary" href={keyPage(handle, 'unlock')}>
      Unlock in this browser
    </a>
  ) : (
    <>
      <a className="button" href={setup}>
        Change passphrase
      </a>
      {session.accountName !== undefined && (
        <a className="button" href={keyPage(handle, 'keys/passkey')}>
          Add a passkey
        </a>
      )}
    </>
  );
  return (
    <Card
      title="You hold the keys"
      lead={
        custody === 'converting'
          ? 'Some of this memory is still under the keys that the server had.'
          : 'This server cannot read the memory by itself. Lost secrets mean lost data.'
      }
      actions={actions}
    />
  );
}
