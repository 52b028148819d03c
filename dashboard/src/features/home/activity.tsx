import { ChartColumn } from 'lucide-react';
import { Link } from 'wouter';
import { useRead } from '../../api/queries.ts';
import type { Grant, Output } from '../../api/types.ts';
import { clientName } from '../../shared/names.ts';
import { Avatar, Card, When } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { count, number } from '../../words/text.ts';
import { day } from '../../words/time.ts';

type Day = Output<'GET /activity'>['days'][number];

const KINDS = [
  ['read', 'Reads'],
  ['changed', 'Changes'],
  ['refused', 'Refused'],
] as const;

const callsOn = ({ read, changed, refused }: Day) => read + changed + refused;

export function Activity({ assistants }: { assistants: readonly Grant[] }) {
  const query = useRead('GET /activity', { utc_offset: -new Date().getTimezoneOffset() });
  const active = assistants
    .flatMap(({ last_used, ...grant }) => (last_used ? [{ ...grant, last_used }] : []))
    .sort((a, b) => b.last_used.localeCompare(a.last_used))
    .slice(0, 3);

  return (
    <Card title="The last 30 days" actions={<Link href="/log">Access log</Link>}>
      <Loaded query={query}>
        {({ days }) =>
          days.some(callsOn) ? (
            <Chart days={days} />
          ) : (
            <Empty icon={ChartColumn} title="All quiet">
              Each time an assistant reads or changes something, it is counted here.
            </Empty>
          )
        }
      </Loaded>
      {active.length > 0 && (
        <ul className="links ruled">
          {active.map(({ id, client, last_used }) => (
            <li key={id}>
              <Link href={`/assistants/${id}`} className="row">
                <Avatar name={clientName(client.name)} />
                <bdi className="row-title grow">{clientName(client.name)}</bdi>
                <small>
                  <When time={last_used} />
                </small>
              </Link>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}

function Chart({ days }: { days: Day[] }) {
  const busiest = days.reduce((most, other) => (callsOn(other) > callsOn(most) ? other : most));
  const top = callsOn(busiest);
  return (
    <figure className="chart">
      <figcaption>
        {KINDS.map(([kind, label]) => (
          <span key={kind}>
            <b>{number(days.reduce((sum, one) => sum + one[kind], 0))}</b>
            <small>
              <i className={kind} /> {label}
            </small>
          </span>
        ))}
      </figcaption>
      <div
        className="bars"
        role="img"
        aria-label={`Calls by day. The busiest was ${day(busiest.date)}, with ${number(top)}.`}
      >
        {days.map((one) => (
          <div
            key={one.date}
            title={`${day(one.date)}: ${count(one.read, 'read')}, ${count(one.changed, 'change')}, ${number(one.refused)} refused`}
          >
            {KINDS.map(
              ([kind]) =>
                one[kind] > 0 && (
                  <i
                    key={kind}
                    className={kind}
                    style={{ height: `${(100 * one[kind]) / top}%` }}
                  />
                ),
            )}
          </div>
        ))}
      </div>
      <small className="spread">
        <span>{days[0] && day(days[0].date)}</span>
        <span>Today</span>
      </small>
    </figure>
  );
}
