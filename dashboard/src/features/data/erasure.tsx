import { Eraser, ReceiptText, Trash2, UserMinus } from 'lucide-react';
import { usePlace } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import { EraseDialog } from '../../shared/erasure/erase-dialog.tsx';
import { ERASED, ReceiptDialog, ReceiptStatus } from '../../shared/erasure/receipt.tsx';
import { Button } from '../../ui/button.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Avatar, Card, Row, When } from '../../ui/layout.tsx';
import { Menu } from '../../ui/menu.tsx';
import { Loaded } from '../../ui/states.tsx';

export function Erasure() {
  const { kind } = usePlace();
  const open = useOpenDialog();
  const query = useRead('GET /erasures', {});
  const others = [
    kind !== 'personal' && {
      label: 'Erase a former member…',
      icon: UserMinus,
      run: () => open(<EraseDialog what="principal" />),
    },
    {
      label: 'Erase this whole memory…',
      icon: Trash2,
      danger: true,
      run: () => open(<EraseDialog what="context" />),
    },
  ];
  const actions = (
    <>
      <Button icon={Eraser} onClick={() => open(<EraseDialog what="subject" />)}>
        Erase a name or phrase
      </Button>
      <Menu label="More to erase" items={others} />
    </>
  );

  return (
    <Card
      title="Erase"
      lead="Unlike the bin, this cannot be undone. You see what would go first, and get a receipt."
      actions={actions}
    >
      <Loaded query={query}>
        {({ receipts }) =>
          receipts.length > 0 && (
            <ul className="rows">
              {receipts.map((receipt) => (
                <Row
                  key={receipt.id}
                  start={<Avatar name="" icon={ReceiptText} />}
                  title={ERASED[receipt.kind]}
                  detail={<When time={receipt.requested_at} />}
                >
                  <ReceiptStatus receipt={receipt} />
                  <Button onClick={() => open(<ReceiptDialog receipt={receipt} />)}>Receipt</Button>
                </Row>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}
