import { useLocation } from 'wouter';
import { useApi } from '../../api/place.ts';
import type { Connection } from '../../api/types.ts';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { Field } from '../../ui/fields.tsx';

export function AddDialog() {
  const api = useApi();
  const [, navigate] = useLocation();
  async function add(form: FormData) {
    const { id } = await api('POST /connections', {
      id: textOf(form, 'id') ?? '',
      url: textOf(form, 'url'),
    });
    navigate(`/connections/${id}`);
    return 'Added. No tool is on until you choose it.';
  }

  return (
    <FormDialog title="Add an MCP server" submit="Add" onSubmit={add}>
      <Field
        label="Short name"
        name="id"
        required
        pattern="[a-z][a-z0-9]{0,15}"
        placeholder="tasks"
        autoCapitalize="none"
        hint="Up to 16 small letters and digits. Anyone who reaches your Holdall can see this name."
      />
      <Field
        label="Address"
        name="url"
        type="url"
        required
        placeholder="https://tasks.example/mcp"
      />
    </FormDialog>
  );
}

export function SettingsDialog({ connection }: { connection: Connection }) {
  const api = useApi();
  const { id, label, timeout_seconds } = connection;
  async function save(form: FormData) {
    await api('PATCH /connections/{id}', {
      id,
      label: textOf(form, 'label'),
      timeout_seconds: Number(form.get('timeout')),
    });
    return 'Saved.';
  }

  return (
    <FormDialog title="Connection settings" submit="Save" onSubmit={save}>
      <Field
        label="Label"
        name="label"
        required
        maxLength={100}
        defaultValue={label ?? id}
        hint={`A name for people. Its tools go on starting with ${id}.`}
      />
      <Field
        label="Seconds that a call may take"
        name="timeout"
        type="number"
        required
        min={1}
        max={600}
        defaultValue={timeout_seconds}
        hint="Most assistants give up after a minute."
      />
    </FormDialog>
  );
}

export function HeaderDialog({ id, onSaved }: { id: string; onSaved(): void }) {
  const api = useApi();
  async function save(form: FormData) {
    const headers = { [textOf(form, 'header') ?? '']: textOf(form, 'value') ?? '' };
    await api('PATCH /connections/{id}', { id, headers });
    onSaved();
    return undefined;
  }

  return (
    <FormDialog
      title="Sign in with a key"
      lead="It is sent with every request to this server, and never shown again."
      submit="Save"
      onSubmit={save}
    >
      <Field label="Header" name="header" required defaultValue="Authorization" />
      <Field
        label="Value"
        name="value"
        type="password"
        required
        hint="Often “Bearer”, a space, and the key."
      />
    </FormDialog>
  );
}

export function RemoveDialog({ id }: { id: string }) {
  const api = useApi();
  const [, navigate] = useLocation();
  async function remove() {
    await api('DELETE /connections/{id}', { id });
    navigate('/connections');
    return 'Removed.';
  }

  return (
    <FormDialog
      title="Remove this connection?"
      lead="Every assistant loses it. Its sign-in is erased, and with it the backups that Holdall made before upgrades."
      submit="Remove"
      danger
      onSubmit={remove}
    />
  );
}
