import { type ComponentProps, type ReactNode, useId } from 'react';

interface Labelled {
  label: string;
  hint?: ReactNode;
}

export type Options = readonly (readonly [value: string, label: string])[];

function Frame({ label, hint, children }: Labelled & { children(link: object): ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Field({ label, hint, ...input }: Labelled & ComponentProps<'input'>) {
  return (
    <Frame label={label} hint={hint}>
      {(link) => <input autoComplete="off" dir="auto" {...link} {...input} />}
    </Frame>
  );
}

export function LongField({ label, hint, ...input }: Labelled & ComponentProps<'textarea'>) {
  return (
    <Frame label={label} hint={hint}>
      {(link) => <textarea rows={4} dir="auto" {...link} {...input} />}
    </Frame>
  );
}

type SelectProps = ComponentProps<'select'> & { options: Options };

export function Select({ options, ...select }: SelectProps) {
  return (
    <select {...select}>
      {options.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function SelectField({ label, hint, ...select }: Labelled & SelectProps) {
  return (
    <Frame label={label} hint={hint}>
      {(link) => <Select {...link} {...select} />}
    </Frame>
  );
}

interface FilterProps {
  label: string;
  /** The wording for no choice, such as "Any tag". */
  any: string;
  options: Options;
  value: string | undefined;
  onChange(value: string | undefined): void;
}

export function Filter({ label, any, options, value, onChange }: FilterProps) {
  const isListed = value === undefined || options.some(([known]) => known === value);
  return (
    <Select
      aria-label={label}
      className={value ? 'filter on' : 'filter'}
      options={[['', any], ...options, ...(isListed ? [] : [[value, value] as const])]}
      value={value ?? ''}
      onChange={(event) => onChange(event.target.value || undefined)}
    />
  );
}

/** A checkbox or a radio button, with its explanation. */
export function Choice({
  label,
  hint,
  badge,
  ...input
}: Labelled & { badge?: ReactNode } & ComponentProps<'input'>) {
  return (
    <label className="choice">
      <input type="checkbox" {...input} />
      <span>
        {label} {badge}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

interface SwitcherProps<Value> {
  label: string;
  options: readonly (readonly [Value, string])[];
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

/** A few views of one thing. They are radio buttons, so the arrow keys move between them. */
export function Switcher<Value extends string>({
  label,
  options,
  value,
  onChange,
}: SwitcherProps<Value>) {
  const name = useId();
  return (
    <fieldset className="switcher" aria-label={label}>
      {options.map(([option, text]) => (
        <label key={option}>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {text}
        </label>
      ))}
    </fieldset>
  );
}
