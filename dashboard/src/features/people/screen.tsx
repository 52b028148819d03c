import { UserPlus, Users } from 'lucide-react';
import { useApi, usePlace } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import { useNames } from '../../shared/names.ts';
import { NewContextDialog } from '../../shared/new-context.tsx';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Empty, Loaded, Notice } from '../../ui/states.tsx';
import { InviteDialog } from './invite.tsx';
import { MemberRow } from './member-row.tsx';
import { SingleSignOn } from './single-sign-on.tsx';

export default function PeopleScreen() {
  const { kind, is_controller, controller, session } = usePlace();
  const open = useOpenDialog();
  const query = useRead('GET /principals', { include_removed: is_controller });
  const isPersonal = kind === 'personal';
  const invite = (
    <Button icon={UserPlus} look="primary" onClick={() => open(<InviteDialog />)}>
      Invite someone
    </Button>
  );

  return (
    <Screen
      title="People"
      lead="Who shares this memory. What each may read is set on the buckets."
      actions={is_controller && !isPersonal && invite}
    >
      {is_controller && <OpenOffer />}
      <div className="card">
        <Loaded query={query}>
          {({ members }) => (
            <ul className="rows">
              {members.map((member) => (
                <MemberRow key={member.id} member={member} />
              ))}
            </ul>
          )}
        </Loaded>
      </div>
      {isPersonal && (
        <div className="card">
          <Empty
            icon={Users}
            title="This memory is yours alone"
            action={
              session.isOperator && (
                <Button onClick={() => open(<NewContextDialog />)}>Make a team memory</Button>
              )
            }
          >
            Nobody else can join it. To share, use a team memory, and copy a bucket into it if you
            like.
          </Empty>
        </div>
      )}
      {is_controller && controller.startsWith('org:') && <SingleSignOn />}
    </Screen>
  );
}

function OpenOffer() {
  const api = useApi();
  const names = useNames();
  const offer = useRead('GET /transfer', {}).data?.offer;
  const withdraw = useAction(async () => {
    await api('DELETE /transfer', {});
    return 'Withdrawn.';
  });
  return (
    offer && (
      <Notice action={<Button onClick={() => withdraw.mutate()}>Withdraw</Button>}>
        Control is on offer to <bdi>{names.member(offer.to)}</bdi>, who will see that on their home
        page.
      </Notice>
    )
  );
}
