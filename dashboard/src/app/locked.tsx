import { Lock } from 'lucide-react';
import { usePlace } from '../api/place.ts';
import { keyPage } from '../shared/key-pages.ts';
import { Empty } from '../ui/states.tsx';

export function Locked() {
  const { handle } = usePlace();
  return (
    <div className="screen">
      <Empty
        icon={Lock}
        title="This memory is locked"
        action={
          <a className="button primary" href={keyPage(handle, 'unlock')}>
            Unlock it
          </a>
        }
      >
        Holdall cannot read it until you unlock it in this browser.
      </Empty>
    </div>
  );
}
