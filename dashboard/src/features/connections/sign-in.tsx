import { useEffect, useRef } from 'react';
import { useLocation } from 'wouter';
import { useApi } from '../../api/place.ts';
import type { Connection } from '../../api/types.ts';
import { destinationOf } from '../../shared/pages/destination.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { Copyable } from '../../ui/copy.tsx';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Field } from '../../ui/fields.tsx';
import { Card } from '../../ui/layout.tsx';
import { Problem } from '../../ui/states.tsx';
import { HeaderDialog } from './dialogs.tsx';

const STATES = {
  none: 'Holdall gives this server no sign-in. Many want one.',
  needed: 'This server wants you to sign in.',
  header: 'Holdall signs in with a key that you gave it.',
  oauth: 'You are signed in at this server.',
};

interface SignInProps {
  connection: Connection;
  onSignedIn(): void;
}

export function SignIn({ connection: { id, sign_in }, onSignedIn }: SignInProps) {
  const open = useOpenDialog();
  const error = useReturn(id, onSignedIn);
  const actions = (
    <>
      <Button onClick={() => open(<HeaderDialog id={id} onSaved={onSignedIn} />)}>Use a key</Button>
      <Button
        look={sign_in === 'needed' ? 'primary' : undefined}
        onClick={() => open(<OAuthDialog id={id} />)}
      >
        {sign_in === 'oauth' ? 'Sign in again' : 'Sign in'}
      </Button>
    </>
  );
  return (
    <Card title="Sign-in" lead={STATES[sign_in]} actions={actions}>
      <Problem error={error} />
    </Card>
  );
}

function OAuthDialog({ id }: { id: string }) {
  const api = useApi();
  const redirect_uri = location.origin + location.pathname;
  async function leave(form: FormData) {
    const { authorization_url } = await api('POST /connections/{id}/sign-in', {
      id,
      redirect_uri,
      client_id: textOf(form, 'client'),
      client_secret: textOf(form, 'secret'),
    });
    if (!destinationOf(authorization_url, location.hostname)) {
      throw new Error(
        `Its sign-in page could be sent your Holdall cookie. Run “holdall connection login ${id}” instead.`,
      );
    }
    location.assign(authorization_url);
    return undefined;
  }

  return (
    <FormDialog
      title="Sign in at the server"
      lead="You go to its own page, and come back here. Every assistant that you allow then acts under this sign-in."
      submit="Continue"
      onSubmit={leave}
    >
      <details>
        <summary>If it gave you a client ID</summary>
        <Field label="Client ID" name="client" />
        <Field label="Client secret" name="secret" type="password" />
        <p className="muted">Give it this redirect address:</p>
        <Copyable label="redirect address" text={redirect_uri} />
      </details>
    </FormDialog>
  );
}

/** Passes on what the browser brought back from the server's page, and takes it out of the URL. */
function useReturn(id: string, onSignedIn: () => void): Error | null {
  const api = useApi();
  const [path, navigate] = useLocation();
  const arrived = useRef(new URLSearchParams(location.search));
  const { mutate, error } = useAction(
    async ({ code, state = '', iss }: Partial<Record<string, string>>) => {
      if (!code) {
        throw new Error('The server did not sign you in.');
      }
      await api('POST /connections/{id}/sign-in/finish', { id, code, state, iss });
      onSignedIn();
      return undefined;
    },
    { showsProblem: true },
  );
  useEffect(() => {
    if (arrived.current.has('state')) {
      mutate(Object.fromEntries(arrived.current));
      arrived.current.delete('state');
      navigate(path, { replace: true });
    }
  }, [mutate, navigate, path]);
  return error;
}
