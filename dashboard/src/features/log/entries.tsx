import { EyeOff } from 'lucide-react';
import { Link } from 'wouter';
import type { LogEntry } from '../../api/types.ts';
import { type Names, useNames } from '../../shared/names.ts';
import { hrefOf } from '../../shared/pages/reading.ts';
import { Avatar, Badge } from '../../ui/layout.tsx';
import { moment } from '../../words/time.ts';
import { sentenceOf } from './sentence.ts';

export function actorOf(entry: LogEntry, names: Names): string {
  const actor = names.actor({ ...entry, isGrant: entry.grant !== undefined });
  return entry.on_behalf_of ? `${actor}, for ${names.member(entry.on_behalf_of)},` : actor;
}

const dayOf = ({ at }: LogEntry) =>
  new Date(at).toLocaleDateString(undefined, { dateStyle: 'full' });

export function Entries({
  entries,
  titles,
}: {
  entries: LogEntry[];
  titles: ReadonlyMap<string, string>;
}) {
  const names = useNames();
  return [...Map.groupBy(entries, dayOf)].map(([day, ofDay]) => (
    <section key={day}>
      <h2 className="eyebrow">{day}</h2>
      <ul className="card rows log">
        {ofDay.map((entry) => (
          <li key={entry.id} className="row">
            <Avatar name={actorOf(entry, names)} />
            <p className="grow">
              <bdi className="strong">{actorOf(entry, names)}</bdi>{' '}
              {sentenceOf(entry, titles).map((part) =>
                typeof part === 'string' ? (
                  part
                ) : (
                  <Link key={part.id} href={hrefOf(part)}>
                    <bdi>{part.title}</bdi>
                  </Link>
                ),
              )}{' '}
              {entry.outcome === 'forbidden' && <Badge tone="bad">Refused</Badge>}{' '}
              {entry.categories.includes('memory.sensitive') && (
                <Badge tone="warn" icon={EyeOff}>
                  Sensitive
                </Badge>
              )}{' '}
              {entry.categories.includes('profile.health') && <Badge tone="warn">Health</Badge>}
            </p>
            <small>
              <time dateTime={entry.at} title={moment(entry.at)}>
                {new Date(entry.at).toLocaleTimeString(undefined, { timeStyle: 'short' })}
              </time>
            </small>
          </li>
        ))}
      </ul>
    </section>
  ));
}
