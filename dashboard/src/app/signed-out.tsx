import { Dialog } from '../ui/dialog.tsx';

/** Covers the page and keeps it, so that signing in again in another tab loses no typing. */
export function SignedOut() {
  return (
    <div className="opaque">
      <Dialog
        title="You are signed out"
        lead="A sign-in ends after a while, and when you approve an assistant on the computer that runs Holdall. Sign in again, then come back here: nothing that you typed is lost."
        onDismiss={null}
      >
        <footer>
          <a className="button primary" href={location.pathname} target="_blank" rel="noopener">
            Sign in, in a new tab
          </a>
        </footer>
      </Dialog>
    </div>
  );
}
