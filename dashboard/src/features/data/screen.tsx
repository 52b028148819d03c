import { usePlace } from '../../api/place.ts';
import { Screen } from '../../ui/layout.tsx';
import { Erasure } from './erasure.tsx';
import { Exports } from './exports.tsx';
import { ImportCard } from './import-card.tsx';
import { Restore } from './restore.tsx';

export default function DataScreen() {
  const { is_controller } = usePlace();
  return (
    <Screen title="Your data" lead="Bring it in, take it with you, or have it gone for good.">
      <ImportCard />
      {is_controller && <Exports />}
      {is_controller && <Restore />}
      {is_controller && <Erasure />}
    </Screen>
  );
}
