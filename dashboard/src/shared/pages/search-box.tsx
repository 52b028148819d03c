import { Search } from 'lucide-react';
import { useEffect, useRef } from 'react';

interface SearchBoxProps {
  label: string;
  value: string;
  onChange(value: string): void;
}

/** The `/` key leads to it. */
export function SearchBox({ label, value, onChange }: SearchBoxProps) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function jump(event: KeyboardEvent) {
      const isTyping = (event.target as Element).closest('input, textarea, select, dialog');
      if (event.key === '/' && !isTyping) {
        event.preventDefault();
        input.current?.focus();
      }
    }
    addEventListener('keydown', jump);
    return () => removeEventListener('keydown', jump);
  }, []);

  return (
    <search className="search-box">
      <Search />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        dir="auto"
        maxLength={500}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
      {!value && <kbd>/</kbd>}
    </search>
  );
}
