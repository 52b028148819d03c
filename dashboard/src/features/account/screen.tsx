import { ArrowRight, Fingerprint } from 'lucide-react';
import { useState } from 'react';
import { usePlace } from '../../api/place.ts';
import { SignOut } from '../../shared/sign-out.tsx';
import { Switcher } from '../../ui/fields.tsx';
import { Avatar, Card, Row, Screen } from '../../ui/layout.tsx';
import { savedTheme, saveTheme, type Theme } from '../../ui/theme.ts';

const THEMES = [
  ['system', 'Automatic'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;

export default function AccountScreen() {
  const { session } = usePlace();
  const { accountName } = session;
  const [theme, setTheme] = useState(savedTheme);
  function choose(next: Theme) {
    saveTheme(next);
    setTheme(next);
  }

  return (
    <Screen title="Account" lead="How you sign in. It is the same for each of your memories.">
      <ul className="card rows">
        <Row
          start={<Avatar name={accountName ?? 'You'} />}
          title={<bdi>{accountName ?? 'Signed in through your organization'}</bdi>}
          detail="Signed in on this browser"
        >
          <SignOut session={session} />
        </Row>
        {accountName !== undefined && (
          <Row
            start={<Avatar name="" icon={Fingerprint} />}
            title="Passkeys, password and other browsers"
            detail="To be sure that it is you, this page may ask you to sign in again."
          >
            <a className="button" href="/account">
              Manage <ArrowRight />
            </a>
          </Row>
        )}
      </ul>
      <Card
        title="Appearance"
        lead="For this browser."
        actions={<Switcher label="Theme" options={THEMES} value={theme} onChange={choose} />}
      />
    </Screen>
  );
}
