import {
  AppWindow,
  Bot,
  Download,
  Fingerprint,
  LifeBuoy,
  Link2,
  RectangleEllipsis,
} from 'lucide-react';
import { Link } from 'wouter';
import { useApi } from '../../api/place.ts';
import type { Output } from '../../api/types.ts';
import { clientName, useNames } from '../../shared/names.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Avatar, Badge, Card, Row, When } from '../../ui/layout.tsx';
import { moment } from '../../words/time.ts';

type Slot = Output<'GET /keys'>['slots'][number];

const KINDS = {
  passphrase: ['Passphrase', RectangleEllipsis],
  recovery: ['Recovery key', LifeBuoy],
  passkey: ['Passkey', Fingerprint],
  browser: ['Unlocked browser', AppWindow],
  invitation: ['Invitation link', Link2],
  download: ['Download link', Download],
  grant: ['Token', Bot],
} as const;

/** The others are replaced, or go with their grant. */
const REMOVABLE: Slot['kind'][] = ['passkey', 'browser', 'invitation', 'download'];

export function Copies({ slots }: { slots: Slot[] }) {
  return (
    <Card title="Copies of the keys" lead="Each opens with one secret, which only its holder has.">
      <ul className="rows">
        {slots.map((slot) => (
          <Copy key={slot.id} slot={slot} />
        ))}
      </ul>
    </Card>
  );
}

function Copy({ slot }: { slot: Slot }) {
  const api = useApi();
  const names = useNames();
  const open = useOpenDialog();
  const { id, kind, principal, grant, client, created, last_used, expires } = slot;
  const [name, icon] = KINDS[kind];
  async function remove() {
    await api('DELETE /keys/slots/{id}', { id });
    return 'Removed.';
  }

  const removal = (
    <FormDialog
      title="Remove this copy?"
      lead={`That ${name.toLowerCase()} can no longer open this memory.`}
      submit="Remove"
      danger
      onSubmit={remove}
    />
  );
  const detail = (
    <span className="dotted">
      <bdi>{names.actor({ principal })}</bdi>
      <span>
        {last_used ? 'Used' : 'Made'} <When time={last_used ?? created} />
      </span>
      {expires && <span>Ends {moment(expires)}</span>}
    </span>
  );
  return (
    <Row
      start={<Avatar name="" icon={icon} />}
      title={<bdi>{client ? `${name} of ${clientName(client)}` : name}</bdi>}
      detail={detail}
    >
      {!slot.has_health_key && <Badge>No health data</Badge>}
      {kind === 'grant' && grant && (
        <Link className="button" href="/assistants">
          Manage
        </Link>
      )}
      {REMOVABLE.includes(kind) && <Button onClick={() => open(removal)}>Remove</Button>}
    </Row>
  );
}
