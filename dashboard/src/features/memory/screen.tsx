import { BookOpenText } from 'lucide-react';
import { useSearchParams } from 'wouter';
import type { PageAddress } from '../../shared/pages/reading.ts';
import { Empty } from '../../ui/states.tsx';
import { Browser } from './browser.tsx';
import { Reader } from './reader.tsx';

/** The list beside the open page. On a phone, one or the other. */
export default function MemoryScreen() {
  const [params] = useSearchParams();
  const id = params.get('id');
  const path = params.get('path');
  const address: PageAddress | undefined = (id && { id }) || (path && { path }) || undefined;

  return (
    <div className={address ? 'split reading' : 'split'}>
      <Browser open={address} bucket={params.get('bucket') ?? undefined} />
      <div className="pane" key={id ?? path}>
        {address ? (
          <Reader address={address} />
        ) : (
          <Empty icon={BookOpenText} title="Choose a page to read it">
            Each page is one thing that is remembered. You can correct it, see how it changed, or
            delete it.
          </Empty>
        )}
      </div>
    </div>
  );
}
