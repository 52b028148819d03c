import type { Connection } from '../../api/types.ts';
import { Badge } from '../../ui/layout.tsx';
import { count } from '../../words/text.ts';

export function Source({ connection: { url, folder, command } }: { connection: Connection }) {
  return <code>{url ?? folder ?? command}</code>;
}

/** The one thing most worth knowing about it. */
export function Standing({ connection: { enabled, sign_in, tools } }: { connection: Connection }) {
  const inState = (wanted: string) => tools.filter(({ state }) => state === wanted).length;
  if (!enabled) {
    return <Badge>Turned off</Badge>;
  }
  if (sign_in === 'needed') {
    return <Badge tone="warn">Needs a sign-in</Badge>;
  }
  if (inState('changed') > 0) {
    return <Badge tone="warn">{count(inState('changed'), 'tool')} changed</Badge>;
  }
  return (
    <Badge tone={inState('on') > 0 ? 'good' : 'warn'}>{count(inState('on'), 'tool')} on</Badge>
  );
}
