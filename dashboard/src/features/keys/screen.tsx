import { usePlace } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import { Screen } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Copies } from './copies.tsx';
import { Custody } from './custody.tsx';
import { Lockout } from './lockout.tsx';
import { Rotation } from './rotation.tsx';

export default function KeysScreen() {
  const { is_controller, needs_unlock } = usePlace();
  const query = useRead('GET /keys', {});
  return (
    <Screen title="Keys" lead="This memory is stored encrypted. Here is who can open it.">
      <Loaded query={query}>
        {({ custody, locked, rotation_unfinished = false, slots }) => (
          <>
            <Custody custody={custody} />
            {is_controller && !needs_unlock && <Rotation isUnfinished={rotation_unfinished} />}
            {custody !== 'host' && <Copies slots={slots} />}
            {custody !== 'host' && is_controller && <Lockout isLocked={locked} />}
          </>
        )}
      </Loaded>
    </Screen>
  );
}
