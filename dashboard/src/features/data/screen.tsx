import { usePlace } from '../../api/place.ts';
import { Screen } from '../../ui/layout.tsx';
import { Notice } from '../../ui/states.tsx';
import { Erasure } from './erasure.tsx';
import { Exports } from './exports.tsx';
import { ImportCard } from './import-card.tsx';
import { Restore } from './restore.tsx';

export default function DataScreen() {
  const { is_controller, controller } = usePlace();
  return (
    <Screen title="Your data" lead="Bring it in, take it with you, or have it gone for good.">
      {controller.startsWith('org:') && (
        <Notice>The organization that controls this memory can read and export all of it.</Notice>
      )}
      <ImportCard />
      {is_controller && <Exports />}
      {is_controller && <Restore />}
      {is_controller && <Erasure />}
    </Screen>
  );
}
