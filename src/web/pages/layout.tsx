import { raw } from 'hono/html';
import type { FC, PropsWithChildren } from 'hono/jsx';
import { STYLES } from './styles.ts';

const BAG =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" fill="none" stroke="#2f8f76" ' +
  'stroke-width="2.4" stroke-linecap="round"><rect x="2.5" y="12" width="27" height="15" rx="6"/>' +
  '<path d="M11 27V10a5 5 0 0 1 10 0v17"/></svg>';
export const ICON = `data:image/svg+xml,${encodeURIComponent(BAG)}`;

export const Layout: FC<PropsWithChildren<{ title: string }>> = ({ title, children }) => (
  <html lang="en">
    <head>
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <meta name="robots" content="noindex" />
      <title>{title} · Holdall</title>
      <link rel="icon" href={ICON} />
      <style>{raw(STYLES)}</style>
    </head>
    <body>
      <header>
        <a href="/">
          <img src={ICON} alt="" width="28" height="28" />
          Holdall
        </a>
      </header>
      <main>{children}</main>
    </body>
  </html>
);

export const Form: FC<PropsWithChildren<{ action: string; token: string }>> = (props) => (
  <form method="post" action={props.action}>
    <input type="hidden" name="form_token" value={props.token} />
    {props.children}
  </form>
);

export const Problem: FC<{ text: string | undefined }> = ({ text }) =>
  text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;

export const NameField: FC<{ value: string | undefined }> = ({ value }) => (
  <label class="field">
    Name
    <input name="name" value={value} autocomplete="username" maxlength={100} required autofocus />
  </label>
);

export const SignOut: FC<{ next: string; token: string; label: string }> = (props) => (
  <Form action="/sign-out" token={props.token}>
    <input type="hidden" name="next" value={props.next} />
    <button type="submit" class="link">
      {props.label}
    </button>
  </Form>
);
