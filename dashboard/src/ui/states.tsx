import { CircleAlert, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { asSentence } from '../words/text.ts';
import { Button } from './button.tsx';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps) {
  return (
    <div className="empty">
      <span className="emblem">
        <Icon />
      </span>
      <p className="empty-title">{title}</p>
      {children && <p className="muted">{children}</p>}
      {action}
    </div>
  );
}

interface NoticeProps {
  tone?: 'info' | 'warn';
  icon?: LucideIcon;
  title?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = 'info', icon, title, action, children }: NoticeProps) {
  const Icon = icon ?? (tone === 'warn' ? TriangleAlert : Info);
  return (
    <div className={`notice ${tone}`}>
      <Icon />
      <div className="grow">
        {title && <strong>{title}</strong>}
        {children}
      </div>
      {action}
    </div>
  );
}

export function Problem({ error, retry }: { error: Error | null; retry?: () => void }) {
  return (
    error && (
      <div className="notice problem" role="alert">
        <CircleAlert />
        <div className="grow">{asSentence(error.message)}</div>
        {retry && <Button onClick={retry}>Try again</Button>}
      </div>
    )
  );
}

export function Loading() {
  return (
    <div className="skeleton" role="progressbar" aria-label="Loading">
      <i />
      <i />
      <i />
    </div>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch(): unknown };
  children(data: Data): ReactNode;
}

/** What was read before stays in view when reading it again fails, with the reason above it. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>) {
  const { data, error } = query;
  return (
    <>
      <Problem error={error} retry={() => query.refetch()} />
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}

export class Boundary extends Component<{ fallback: ReactNode; children: ReactNode }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError() {
    return { hasFailed: true };
  }

  override render() {
    return this.state.hasFailed ? this.props.fallback : this.props.children;
  }
}
