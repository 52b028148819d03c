import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { useApi, usePlace } from '../../api/place.ts';
import { ConnectDialog } from '../../shared/connect/connect-dialog.tsx';
import { Button } from '../../ui/button.tsx';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Field, LongField } from '../../ui/fields.tsx';
import { Card } from '../../ui/layout.tsx';

interface FirstRunProps {
  hasProfile: boolean;
  hasAssistant: boolean;
  hasPages: boolean;
}

export function FirstRun({ hasProfile, hasAssistant, hasPages }: FirstRunProps) {
  const { handle, kind, is_controller } = usePlace();
  const open = useOpenDialog();
  const key = `holdall-started-${handle}`;
  const [isHidden, setHidden] = useState(localStorage.getItem(key) !== null);
  const needsProfile = is_controller && !hasProfile;
  if (isHidden || (!needsProfile && hasAssistant && hasPages)) {
    return null;
  }

  function hide() {
    localStorage.setItem(key, 'yes');
    setHidden(true);
  }

  return (
    <Card
      title="Get started"
      lead="Tell one assistant something, and every other one can know it too."
      actions={
        <Button look="quiet" onClick={hide}>
          Hide
        </Button>
      }
    >
      <ol className="steps">
        {is_controller && (
          <Step
            isDone={hasProfile}
            title={kind === 'team' ? 'Introduce the team' : 'Introduce yourself'}
            detail="A name, and how you like to be answered."
          >
            <Button look="primary" onClick={() => open(<IntroductionDialog />)}>
              Write a profile
            </Button>
          </Step>
        )}
        <Step
          isDone={hasAssistant}
          title="Connect an assistant"
          detail="Claude, ChatGPT, Cursor and many more."
        >
          <Button
            look={needsProfile ? undefined : 'primary'}
            onClick={() => open(<ConnectDialog />)}
          >
            Choose one
          </Button>
        </Step>
        <Step
          isDone={hasPages}
          title="Bring what you have"
          detail="Chat exports, notes and documents."
        >
          <Link className="button" href="/data">
            Import
          </Link>
        </Step>
      </ol>
    </Card>
  );
}

function Step(props: { isDone: boolean; title: string; detail: string; children: ReactNode }) {
  return (
    <li className={props.isDone ? 'done' : undefined}>
      <b>{props.title}</b>
      <span className="muted">{props.detail}</span>
      {props.isDone ? (
        <span className="good cluster tight">
          <Check /> Done
        </span>
      ) : (
        props.children
      )}
    </li>
  );
}

function IntroductionDialog() {
  const api = useApi();
  const { kind, session } = usePlace();
  async function save(form: FormData) {
    const patch = {
      name: textOf(form, 'name'),
      timezone: textOf(form, 'timezone'),
      ai_instructions: textOf(form, 'instructions'),
    };
    await api('PATCH /profile', { patch });
    return 'Saved. You can add more under Profile.';
  }

  return (
    <FormDialog
      title="A short profile"
      lead="Assistants read it when a conversation starts."
      submit="Save"
      onSubmit={save}
    >
      <Field
        label="Name"
        name="name"
        required
        defaultValue={kind === 'team' ? undefined : session.accountName}
      />
      <Field
        label="Time zone"
        name="timezone"
        defaultValue={Intl.DateTimeFormat().resolvedOptions().timeZone}
      />
      <LongField
        label="How should assistants answer?"
        name="instructions"
        placeholder="Be brief. Use metric units. Ask before you assume."
      />
    </FormDialog>
  );
}
