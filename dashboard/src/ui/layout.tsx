import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { ago, moment } from '../words/time.ts';
import { Button } from './button.tsx';

interface Titled {
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** Only ever a section's name: a browser keeps titles in its history. */
export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Holdall`;
  }, [title]);
}

export function Screen({ title, lead, actions, above, children }: Titled & { above?: ReactNode }) {
  return (
    <div className="screen">
      {above}
      <header className="heading">
        <div className="grow">
          <h1 dir="auto">{title}</h1>
          {lead && <p className="muted">{lead}</p>}
        </div>
        {actions && <div className="cluster">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Card({ title, lead, actions, children }: Titled) {
  return (
    <section className="card stack">
      <header className="heading">
        <div className="grow">
          <h2>{title}</h2>
          {lead && <p className="muted">{lead}</p>}
        </div>
        {actions && <div className="cluster">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

interface RowProps {
  start?: ReactNode;
  title: ReactNode;
  detail?: ReactNode;
  children?: ReactNode;
}

/** One line of a `rows` list. Its children are what can be done with it. */
export function Row({ start, title, detail, children }: RowProps) {
  return (
    <li className="row">
      {start}
      <div className="grow">
        <div className="row-title">{title}</div>
        {detail && <small>{detail}</small>}
      </div>
      {children}
    </li>
  );
}

interface BadgeProps {
  tone?: 'good' | 'warn' | 'bad';
  icon?: LucideIcon;
  children: ReactNode;
}

export function Badge({ tone, icon: Icon, children }: BadgeProps) {
  return (
    <span className={`badge ${tone ?? ''}`}>
      {Icon && <Icon />}
      <bdi>{children}</bdi>
    </span>
  );
}

const TINTS = 6;

/** A name always gets the same tint. */
export function Avatar({ name, icon: Icon }: { name: string; icon?: LucideIcon }) {
  const letters = [...name.toLowerCase()];
  const tint = letters.reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0) % TINTS;
  return (
    <span className={`avatar tint-${Icon ? 0 : tint}`} aria-hidden="true">
      {Icon ? <Icon /> : letters.find((letter) => /[\p{L}\p{N}]/u.test(letter))?.toUpperCase()}
    </span>
  );
}

export function When({ time }: { time: string }) {
  return (
    <time dateTime={time} title={moment(time)}>
      {ago(time)}
    </time>
  );
}

interface Continued {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage(): unknown;
}

export function ShowMore({ query }: { query: Continued }) {
  return (
    query.hasNextPage && (
      <div className="centered">
        <Button busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          Show more
        </Button>
      </div>
    )
  );
}
