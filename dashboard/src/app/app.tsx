import { QueryClientProvider } from '@tanstack/react-query';
import { DoorClosed } from 'lucide-react';
import { useMemo } from 'react';
import { Redirect, Router, useLocation } from 'wouter';
import { hasCode } from '../api/client.ts';
import { PlaceContext } from '../api/place.ts';
import { queryClient, useSession } from '../api/queries.ts';
import type { Session } from '../api/types.ts';
import { SignOut } from '../shared/sign-out.tsx';
import { Dialogs } from '../ui/dialogs.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Toasts } from '../ui/toasts.tsx';
import { Shell } from './shell.tsx';
import { SignedOut } from './signed-out.tsx';

export function App() {
  return (
    <QueryClientProvider client={queryClient}>
      <SignedIn />
      <Toasts />
    </QueryClientProvider>
  );
}

function SignedIn() {
  const query = useSession();
  return (
    <>
      {query.data ? (
        <OpenContext session={query.data} />
      ) : (
        <main className="alone">
          <Loaded query={query}>{() => null}</Loaded>
        </main>
      )}
      {hasCode(query.error, 'unauthorized') && <SignedOut />}
    </>
  );
}

function OpenContext({ session }: { session: Session }) {
  const [location] = useLocation();
  const context = session.contexts.find(({ handle }) => handle === location.split('/')[2]);
  const place = useMemo(() => context && { ...context, session }, [context, session]);
  const [first] = session.contexts;

  if (!place) {
    return first ? <Redirect to={`/app/${first.handle}`} replace /> : <Nowhere session={session} />;
  }
  return (
    <PlaceContext key={place.handle} value={place}>
      <Router base={`/app/${place.handle}`}>
        <Dialogs>
          <Shell />
        </Dialogs>
      </Router>
    </PlaceContext>
  );
}

function Nowhere({ session }: { session: Session }) {
  return (
    <main className="card alone">
      <Empty
        icon={DoorClosed}
        title="You have no memory here"
        action={<SignOut session={session} />}
      >
        Ask whoever runs this Holdall for an invitation.
      </Empty>
    </main>
  );
}
