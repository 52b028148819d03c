import { useRead } from '../../api/queries.ts';
import type { Grant, Scope } from '../../api/types.ts';
import { bucketName, useNames } from '../../shared/names.ts';
import { Choice, Select } from '../../ui/fields.tsx';
import { Loaded } from '../../ui/states.tsx';

type Limits = NonNullable<Grant['partitions']>;

export interface Terms {
  scopes: string[];
  /** Null for every bucket. */
  partitions: Limits | null;
  needs_review: boolean;
}

interface TermsProps {
  terms: Terms;
  onChange(terms: Terms): void;
}

const LEVELS = [
  ['', 'No access'],
  ['read', 'Read'],
  ['propose', 'Read and suggest'],
  ['write', 'Read and write'],
] as const;

/** Ticking a permission brings the one that it needs, and unticking takes those that need it. */
function toggled(held: string[], { scope, needs }: Scope, all: Scope[]): string[] {
  if (!held.includes(scope)) {
    const base = needs.some((one) => held.includes(one)) ? [] : needs.slice(0, 1);
    return [...held, scope, ...base].sort();
  }
  const left = held.filter((one) => one !== scope);
  const isStranded = (one: string) => {
    const bases = all.find((other) => other.scope === one)?.needs ?? [];
    return bases.length > 0 && !bases.some((base) => left.includes(base));
  };
  return left.filter((one) => !isStranded(one));
}

export function TermsFields({ terms, onChange }: TermsProps) {
  const query = useRead('GET /scopes', {});
  return (
    <Loaded query={query}>
      {({ scopes }) => {
        const group = (legend: string, isSensitive: boolean) => (
          <fieldset>
            <legend>{legend}</legend>
            <div className="choices">
              {scopes
                .filter(({ sensitive }) => sensitive === isSensitive)
                .map((scope) => (
                  <Choice
                    key={scope.scope}
                    label={scope.title}
                    hint={scope.detail}
                    checked={terms.scopes.includes(scope.scope)}
                    onChange={() =>
                      onChange({ ...terms, scopes: toggled(terms.scopes, scope, scopes) })
                    }
                  />
                ))}
            </div>
          </fieldset>
        );
        return (
          <div className="pair roomy">
            {group('Everyday permissions', false)}
            <div className="stack">
              <Reach terms={terms} onChange={onChange} />
              {group('Give these with care', true)}
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

function Reach({ terms, onChange }: TermsProps) {
  const { buckets } = useNames();
  const { partitions } = terms;
  const limit = (to: Terms['partitions']) => onChange({ ...terms, partitions: to });
  function setLevel(name: string, level: string) {
    const others = partitions?.filter((other) => other.name !== name) ?? [];
    limit(level ? [...others, { name, level: level as Limits[number]['level'] }] : others);
  }

  return (
    <fieldset>
      <legend>Limits</legend>
      <div className="choices">
        <Choice
          label="I review its changes first"
          hint="What it saves waits under Review."
          checked={terms.needs_review}
          onChange={(event) => onChange({ ...terms, needs_review: event.target.checked })}
        />
        <Choice
          label="Only some buckets"
          hint="It learns nothing of the others, nor of new ones."
          checked={partitions !== null}
          onChange={(event) =>
            limit(
              event.target.checked
                ? buckets.slice(0, 1).map(({ name }) => ({ name, level: 'write' }))
                : null,
            )
          }
        />
        {partitions &&
          buckets.map((bucket) => (
            <div key={bucket.name} className="choice nested">
              <bdi className="grow">{bucketName(bucket)}</bdi>
              <Select
                aria-label={bucketName(bucket)}
                options={LEVELS}
                value={partitions.find(({ name }) => name === bucket.name)?.level ?? ''}
                onChange={(event) => setLevel(bucket.name, event.target.value)}
              />
            </div>
          ))}
      </div>
    </fieldset>
  );
}
