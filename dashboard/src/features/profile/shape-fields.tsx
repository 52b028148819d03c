import { Plus, X } from 'lucide-react';
import { useState } from 'react';
import { Button, IconButton } from '../../ui/button.tsx';
import { Choice, Field, LongField, SelectField } from '../../ui/fields.tsx';
import { capitalized, spelledOut } from '../../words/text.ts';
import { isObject, type Json } from './patch.ts';
import type { Shape } from './shapes.ts';
import { TimeZoneField } from './time-zone.tsx';

interface Props<Value = unknown> {
  shape: Shape;
  value: Value;
  onChange(value: Value): void;
}

type Named = Props & { label: string; required?: boolean };

const STAMPS = ['pcp_version', 'updated'];

/** A form for a document. Members that the shape does not name are kept as they are. */
export function ShapeFields({ shape, value, onChange }: Props<Json>) {
  const members = Object.entries(shape.properties ?? {}).filter(([key]) => !STAMPS.includes(key));
  return (
    <div className="form-grid">
      {members.map(([key, member]) => (
        <Member
          key={key}
          label={member.title ?? spelledOut(key)}
          required={shape.required?.includes(key)}
          shape={member}
          value={value[key]}
          onChange={(next) => onChange({ ...value, [key]: next })}
        />
      ))}
    </div>
  );
}

function Member(props: Named) {
  const { label, required, shape, value, onChange } = props;
  const common = { label, required, hint: shape.description };
  const typed = (event: { target: { value: string } }) => onChange(event.target.value || undefined);

  if (shape.enum) {
    const options = shape.enum.map((one) => [String(one), capitalized(String(one))] as const);
    const choose = (text: string) => onChange(shape.enum?.find((one) => String(one) === text));
    return (
      <SelectField
        {...common}
        options={[['', 'Not said'], ...options]}
        value={String(value ?? '')}
        onChange={(event) => choose(event.target.value)}
      />
    );
  }
  if (shape.properties) {
    return (
      <fieldset>
        <legend>{label}</legend>
        <ShapeFields shape={shape} value={isObject(value) ? value : {}} onChange={onChange} />
      </fieldset>
    );
  }
  if (shape.items?.properties) {
    return <Items {...props} shape={shape.items} />;
  }
  if (shape.type === 'boolean') {
    return (
      <Choice
        label={label}
        hint={shape.description}
        checked={value === true}
        onChange={(event) => onChange(event.target.checked)}
      />
    );
  }
  if (shape.type === 'string') {
    const text = { ...common, value: String(value ?? ''), onChange: typed };
    if (shape.format === 'time-zone') {
      return <TimeZoneField {...text} />;
    }
    return shape.format === 'long' ? (
      <LongField {...text} />
    ) : (
      <Field type={shape.format === 'date' ? 'date' : 'text'} {...text} />
    );
  }
  return <Parsed {...props} />;
}

/** A list of words, or else JSON, which a number is too. The text stays as it was typed. */
function Parsed({ label, required, shape, value, onChange }: Named) {
  const isWords = shape.items?.type === 'string';
  const [text, setText] = useState(
    isWords && Array.isArray(value) ? value.join(', ') : (JSON.stringify(value) ?? ''),
  );
  const parse = (typed: string) =>
    isWords
      ? typed
          .split(',')
          .map((word) => word.trim())
          .filter(Boolean)
      : JSON.parse(typed);

  function change(input: HTMLInputElement) {
    setText(input.value);
    input.setCustomValidity('');
    try {
      onChange(input.value.trim() ? parse(input.value) : undefined);
    } catch {
      input.setCustomValidity('Write a number, or JSON.');
    }
  }
  return (
    <Field
      label={label}
      required={required}
      hint={shape.description}
      value={text}
      onChange={(event) => change(event.target)}
    />
  );
}

function Items({ label, shape, value, onChange }: Named) {
  const items = Array.isArray(value) ? value : [];
  const [keys, setKeys] = useState(items.map((_, index) => index));
  function remove(index: number) {
    setKeys(keys.toSpliced(index, 1));
    onChange(items.toSpliced(index, 1));
  }
  function add() {
    setKeys([...keys, (keys.at(-1) ?? 0) + 1]);
    onChange([...items, {}]);
  }

  return (
    <fieldset className="stack">
      <legend>{label}</legend>
      {items.map((item, index) => (
        <div key={keys[index]} className="form-item">
          <ShapeFields
            shape={shape}
            value={item}
            onChange={(next) => onChange(items.with(index, next))}
          />
          <IconButton icon={X} label={`Remove from ${label}`} onClick={() => remove(index)} />
        </div>
      ))}
      <div>
        <Button icon={Plus} aria-label={`Add to ${label}`} onClick={add}>
          Add
        </Button>
      </div>
    </fieldset>
  );
}
