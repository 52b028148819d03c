import { Lock } from 'lucide-react';
import { usePlace } from '../api/place.ts';
import { Empty } from '../ui/states.tsx';

/** A passphrase is typed only on the server's own page, where no stored text is shown. */
export function Locked() {
  const { handle } = usePlace();
  const href = `/c/${handle}/unlock?${new URLSearchParams({ next: location.pathname + location.search })}`;
  return (
    <div className="screen">
      <Empty
        icon={Lock}
        title="This memory is locked"
        action={
          <a className="button primary" href={href}>
            Unlock it
          </a>
        }
      >
        Holdall cannot read it until you unlock it in this browser.
      </Empty>
    </div>
  );
}
