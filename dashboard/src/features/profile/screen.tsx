import { useState } from 'react';
import { usePlace } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import { Switcher } from '../../ui/fields.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { DocumentForm } from './document-form.tsx';
import { HEALTH_NAMESPACE, Sections, sectionName } from './sections.tsx';
import { CORE, HEALTH, type Shape, TEAM } from './shapes.ts';

const MAIN = 'main';
const MORE = 'more';
const BLANK = {};

export default function ProfileScreen() {
  const { kind, is_controller } = usePlace();
  const query = useRead('GET /profile', {});
  const extensions =
    useRead('GET /extensions', {}, { enabled: is_controller }).data?.extensions ?? [];
  const enabled = extensions.filter((extension) => extension.enabled);
  const [view, setView] = useState(MAIN);
  const views = [
    [MAIN, kind === 'team' ? 'The team' : 'About you'] as const,
    ...enabled.map(({ namespace }) => [namespace, sectionName(namespace)] as const),
    [MORE, 'More sections'] as const,
  ];

  return (
    <Screen
      title="Profile"
      lead="What assistants are told before anything else. Fill in only what you want to."
    >
      {is_controller && (
        <Switcher label="Section" options={views} value={view} onChange={setView} />
      )}
      <Loaded query={query}>
        {({ profile, extensions: documents }) => (
          // Hidden and not removed, so that a look at another section loses no typing.
          <>
            <div hidden={view !== MAIN}>
              <DocumentForm shape={kind === 'team' ? TEAM : CORE} stored={profile ?? BLANK} />
            </div>
            {enabled.map(({ namespace, schema = BLANK }) => (
              <div key={namespace} hidden={view !== namespace}>
                <DocumentForm
                  namespace={namespace}
                  shape={namespace === HEALTH_NAMESPACE ? HEALTH : (schema as Shape)}
                  stored={documents[namespace] ?? BLANK}
                />
              </div>
            ))}
          </>
        )}
      </Loaded>
      {view === MORE && <Sections extensions={extensions} />}
    </Screen>
  );
}
