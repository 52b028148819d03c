import { useId } from 'react';
import { Field } from '../../ui/fields.tsx';

interface Props {
  label: string;
  hint?: string;
  value: string;
  onChange(event: { target: { value: string } }): void;
}

function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}

/** PCP's schema takes any text, so only what is typed here is checked, and what is stored passes. */
export function TimeZoneField({ onChange, ...field }: Props) {
  const listId = useId();
  function change(target: HTMLInputElement) {
    const isValid = target.value === '' || isTimeZone(target.value);
    target.setCustomValidity(isValid ? '' : 'Choose one from the list, such as Europe/Lisbon.');
    onChange({ target });
  }
  return (
    <>
      <Field {...field} list={listId} onChange={(event) => change(event.target)} />
      <datalist id={listId}>
        {Intl.supportedValuesOf('timeZone').map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}
