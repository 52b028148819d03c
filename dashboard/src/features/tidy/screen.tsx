import { useState } from 'react';
import { usePlace } from '../../api/place.ts';
import { Switcher } from '../../ui/fields.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Consolidation } from './consolidation.tsx';
import { Faded } from './faded.tsx';
import { Pairs } from './pairs.tsx';

const VIEWS = [
  ['pairs', 'Similar or conflicting'],
  ['faded', 'Faded'],
  ['distil', 'Distil'],
] as const;

export default function TidyScreen() {
  const [view, setView] = useState<(typeof VIEWS)[number][0]>('pairs');
  const { is_controller } = usePlace();
  const views = VIEWS.filter(([name]) => is_controller || name !== 'distil');
  return (
    <Screen
      title="Tidy up"
      lead="Holdall points these out, and never merges or deletes them by itself."
    >
      <Switcher label="Show" options={views} value={view} onChange={setView} />
      {view === 'pairs' && <Pairs />}
      {view === 'faded' && <Faded />}
      {view === 'distil' && <Consolidation />}
    </Screen>
  );
}
