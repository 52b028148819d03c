import {
  Bot,
  Building2,
  Crown,
  Handshake,
  Link2,
  PackageOpen,
  Pause,
  Pencil,
  Play,
  ShieldCheck,
  UserMinus,
} from 'lucide-react';
import { useApi, usePlace } from '../../api/place.ts';
import type { Input, Member } from '../../api/types.ts';
import { useNames } from '../../shared/names.ts';
import { useAction } from '../../ui/action.ts';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Avatar, Badge, Row } from '../../ui/layout.tsx';
import { Menu, type MenuItem } from '../../ui/menu.tsx';
import { invitationFor } from './invite.tsx';
import {
  DelegationDialog,
  OffboardDialog,
  RenameDialog,
  TransferDialog,
} from './member-dialogs.tsx';

export function MemberRow({ member }: { member: Member }) {
  const { principal, controller, is_controller } = usePlace();
  const names = useNames();
  const { id, status, admin, bound } = member;
  const name = member.display_name ?? names.member(id);
  const icon = { agent: Bot, org: Building2 }[id.split(':')[0] ?? ''];
  const items = useChanges(member, name);
  const buckets = names.buckets.filter(({ members }) =>
    members?.some((one) => one.principal === id),
  );

  return (
    <Row
      start={<Avatar name={name} icon={icon} />}
      title={
        <>
          <bdi>{name}</bdi>
          {id === principal && <span className="muted">(you)</span>}
        </>
      }
      detail={buckets.map((bucket) => names.bucket(bucket.name)).join(', ')}
    >
      {id === controller && <Badge tone="good">In control</Badge>}
      {admin && <Badge tone="good">Admin</Badge>}
      {status === 'active' && !icon && !bound && !member.linked && (
        <Badge tone="warn">Has not joined</Badge>
      )}
      {status !== 'active' && (
        <Badge tone={status === 'suspended' ? 'warn' : undefined}>
          {status === 'suspended' ? 'Suspended' : 'Has left'}
        </Badge>
      )}
      {is_controller && !id.startsWith('org:') && <Menu label={`More for ${name}`} items={items} />}
    </Row>
  );
}

function useChanges(member: Member, name: string): (MenuItem | false)[] {
  const api = useApi();
  const { principal, controller } = usePlace();
  const open = useOpenDialog();
  const { id, status, admin, bound } = member;
  const who = { member, name };

  const update = useAction(async (change: Omit<Input<'PATCH /principals/{id}'>, 'id'>) => {
    await api('PATCH /principals/{id}', { id, ...change });
    return 'Saved.';
  });
  const invite = useAction(async () => void open(await invitationFor(api, id)));
  const pack = useAction(async () => {
    await api('POST /principals/{id}/leaver-export', { id });
    return 'The pages that they wrote are ready under Your data.';
  });

  const exporting = { label: 'Export their pages', icon: PackageOpen, run: () => pack.mutate() };
  const renaming = { label: 'Rename…', icon: Pencil, run: () => open(<RenameDialog {...who} />) };
  if (status === 'removed' || id === principal) {
    return [status === 'removed' ? exporting : renaming];
  }
  const isPerson = id.startsWith('human:');
  const isActive = status === 'active';
  return [
    isPerson &&
      !bound &&
      !member.linked && { label: 'Make a new invitation', icon: Link2, run: () => invite.mutate() },
    renaming,
    !isPerson && {
      label: 'Whom it may act for…',
      icon: Handshake,
      run: () => open(<DelegationDialog {...who} />),
    },
    isPerson &&
      controller.startsWith('org:') && {
        label: admin ? 'No longer an admin' : 'Make an admin',
        icon: ShieldCheck,
        run: () => update.mutate({ admin: !admin }),
      },
    isPerson &&
      bound &&
      isActive && {
        label: 'Hand over control…',
        icon: Crown,
        run: () => open(<TransferDialog {...who} />),
      },
    exporting,
    {
      label: isActive ? 'Suspend' : 'Let back in',
      icon: isActive ? Pause : Play,
      run: () => update.mutate({ status: isActive ? 'suspended' : 'active' }),
    },
    {
      label: 'Remove…',
      icon: UserMinus,
      danger: true,
      run: () => open(<OffboardDialog {...who} />),
    },
  ];
}
