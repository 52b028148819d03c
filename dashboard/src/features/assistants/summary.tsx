import { EyeOff } from 'lucide-react';
import type { Grant } from '../../api/types.ts';
import { useNames } from '../../shared/names.ts';
import { Badge, When } from '../../ui/layout.tsx';
import { capitalized, count } from '../../words/text.ts';
import { day } from '../../words/time.ts';

const KINDS: Record<Grant['kind'], string> = {
  oauth: 'Approved in a browser',
  token: 'Uses a token',
  stdio: 'On Holdall’s computer',
  management: 'A script',
};

export function Standing({ grant, isBrief }: { grant: Grant; isBrief?: boolean }) {
  return (
    <span className="dotted">
      {!isBrief && <span>{KINDS[grant.kind]}</span>}
      <span>
        {grant.last_used ? (
          <>
            Last used <When time={grant.last_used} />
          </>
        ) : (
          'Never used'
        )}
      </span>
      {grant.expires && grant.status === 'active' && grant.kind !== 'oauth' && (
        <span>
          Ends on {day(grant.expires)}
          {grant.idle_until && `, or on ${day(grant.idle_until)} if unused`}
        </span>
      )}
    </span>
  );
}

function powerOf({ scopes, needs_review, partitions }: Grant): string {
  const reaches = (...levels: string[]) =>
    partitions?.some(({ level }) => levels.includes(level)) ?? true;
  const writes = scopes.includes('memory:write');
  const verbs = [];
  if (scopes.includes('memory:read')) {
    verbs.push('reads');
  }
  if (writes && !needs_review && reaches('write')) {
    verbs.push('writes');
  } else if ((writes || scopes.includes('memory:propose')) && reaches('write', 'propose')) {
    verbs.push('suggests');
  }
  return verbs.length === 1 ? `Only ${verbs[0]}` : capitalized(verbs.join(' and ') || 'no pages');
}

/** The gist of a grant. What is delicate stands out. */
export function Gist({ grant }: { grant: Grant }) {
  const names = useNames();
  const { scopes, partitions } = grant;
  const buckets = partitions?.map(({ name }) => names.bucket(name)) ?? ['All buckets'];
  return (
    <span className="cluster tight">
      <Badge tone="good">{powerOf(grant)}</Badge>
      <Badge>
        {buckets.length === 1 || buckets.length === 2
          ? buckets.join(', ')
          : count(buckets.length, 'bucket')}
      </Badge>
      {scopes.includes('memory.sensitive:read') && (
        <Badge tone="warn" icon={EyeOff}>
          Sensitive pages
        </Badge>
      )}
      {scopes.includes('profile.health:read') && <Badge tone="warn">Health</Badge>}
      {scopes.includes('export:read') && <Badge tone="warn">Can export</Badge>}
      {scopes.includes('erase:write') && <Badge tone="bad">Can erase</Badge>}
    </span>
  );
}
