import { useState } from 'react';
import { Switcher } from '../../ui/fields.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Faded } from './faded.tsx';
import { Pairs } from './pairs.tsx';

const VIEWS = [
  ['pairs', 'Similar or conflicting'],
  ['faded', 'Faded'],
] as const;

export default function TidyScreen() {
  const [view, setView] = useState<(typeof VIEWS)[number][0]>('pairs');
  return (
    <Screen
      title="Tidy up"
      lead="Holdall points these out, and never merges or deletes them by itself."
    >
      <Switcher label="Show" options={VIEWS} value={view} onChange={setView} />
      {view === 'pairs' ? <Pairs /> : <Faded />}
    </Screen>
  );
}
