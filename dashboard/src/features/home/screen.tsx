import { BookOpenText, Bot, Inbox, type LucideIcon, Plus } from 'lucide-react';
import { Link } from 'wouter';
import { usePlace } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import { ConnectDialog } from '../../shared/connect/connect-dialog.tsx';
import { Button } from '../../ui/button.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { number } from '../../words/text.ts';
import { Activity } from './activity.tsx';
import { Attention } from './attention.tsx';
import { FirstRun } from './first-run.tsx';
import { Lately } from './lately.tsx';

export default function HomeScreen() {
  const { session, kind } = usePlace();
  const open = useOpenDialog();
  const me = useRead('GET /me', {});
  const profile = useRead('GET /profile', {}).data?.profile;
  const grants = useRead('GET /grants', {}).data?.grants;
  const assistants = grants?.filter((grant) => grant.kind !== 'management');

  const own = kind === 'team' ? undefined : profile?.preferred_name || profile?.name;
  const name = own || session.accountName;
  const connect = (
    <Button icon={Plus} onClick={() => open(<ConnectDialog />)}>
      Connect an assistant
    </Button>
  );
  return (
    <Screen
      title={name ? `Hello, ${name}` : 'Hello'}
      lead={`What ${kind === 'team' ? 'the team’s' : 'your'} assistants remember, and what they have been doing.`}
      actions={connect}
    >
      <Loaded query={me}>
        {({ counts }) => (
          <>
            <Attention />
            {assistants && profile !== undefined && (
              <FirstRun
                hasProfile={!!profile?.name}
                hasAssistant={assistants.some(({ last_used }) => last_used)}
                hasPages={counts.pages > 0}
              />
            )}
            <div className="figures">
              <Figure href="/memory" icon={BookOpenText} label="Pages" value={counts.pages} />
              <Figure href="/assistants" icon={Bot} label="Assistants" value={assistants?.length} />
              <Figure href="/review" icon={Inbox} label="To review" value={counts.proposals} />
            </div>
            <div className="columns">
              <Lately />
              <Activity assistants={assistants ?? []} />
            </div>
          </>
        )}
      </Loaded>
    </Screen>
  );
}

interface FigureProps {
  href: string;
  icon: LucideIcon;
  label: string;
  value: number | undefined;
}

function Figure({ href, icon: Icon, label, value }: FigureProps) {
  return (
    <Link href={href} className="card figure">
      <span className="muted">{label}</span>
      <b>{value === undefined ? '–' : number(value)}</b>
      <span className="emblem">
        <Icon />
      </span>
    </Link>
  );
}
