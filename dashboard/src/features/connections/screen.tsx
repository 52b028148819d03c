import { Plug } from 'lucide-react';
import { useRoute } from 'wouter';
import { usePlace } from '../../api/place.ts';
import { Screen } from '../../ui/layout.tsx';
import { Empty } from '../../ui/states.tsx';
import { ConnectionDetail } from './detail.tsx';
import { ConnectionList } from './list.tsx';

export default function ConnectionsScreen() {
  const [, chosen] = useRoute('/connections/:id');
  if (!usePlace().is_controller) {
    return (
      <Screen title="Connections">
        <div className="card">
          <Empty icon={Plug} title="Whoever controls this memory manages them" />
        </div>
      </Screen>
    );
  }
  return chosen ? <ConnectionDetail key={chosen.id} id={chosen.id} /> : <ConnectionList />;
}
