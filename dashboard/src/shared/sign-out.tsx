import { LogOut } from 'lucide-react';
import type { Session } from '../api/types.ts';
import { Button } from '../ui/button.tsx';

export function SignOut({ session }: { session: Session }) {
  return (
    <form method="post" action="/sign-out">
      <input type="hidden" name="form_token" value={session.formToken} />
      <Button type="submit" icon={LogOut}>
        Sign out
      </Button>
    </form>
  );
}
