import { useRead } from '../../api/queries.ts';
import { bucketName, clientName, useNames } from '../../shared/names.ts';
import type { Filters } from '../../shared/pages/finding.ts';
import { TYPES } from '../../shared/pages/page-text.tsx';
import { Filter } from '../../ui/fields.tsx';
import { number } from '../../words/text.ts';

const BY_HAND: Record<string, string> = { web: 'Written here', cli: 'Command line' };

/** Who has written pages. The index knows them in lower case, and a grant knows the spelling. */
export function useAuthors() {
  const clients = useRead('GET /facets', {}).data?.clients ?? [];
  const grants = useRead('GET /grants', { include_ended: true }).data?.grants ?? [];
  return clients.map(({ name, pages }) => {
    const spelt = grants.find(({ client }) => client.name.toLowerCase() === name)?.client.name;
    const label = Object.hasOwn(BY_HAND, name) ? BY_HAND[name] : clientName(spelt ?? name);
    return [name, `${label} (${number(pages)})`] as const;
  });
}

export function FilterBar({
  filters,
  onChange,
}: {
  filters: Filters;
  onChange(filters: Filters): void;
}) {
  const { buckets } = useNames();
  const tags = useRead('GET /facets', {}).data?.tags ?? [];
  const authors = useAuthors();
  const set = (change: Filters) => onChange({ ...filters, ...change });

  return (
    <div className="cluster tight">
      {buckets.length > 1 && (
        <Filter
          label="Bucket"
          any="Bucket"
          options={buckets.map((bucket) => [bucket.name, bucketName(bucket)])}
          value={filters.partition}
          onChange={(partition) => set({ partition })}
        />
      )}
      <Filter
        label="Author"
        any="Author"
        options={authors}
        value={filters.client}
        onChange={(client) => set({ client })}
      />
      <Filter
        label="Tag"
        any="Tag"
        options={tags.map(({ name, pages }) => [name, `${name} (${number(pages)})`])}
        value={filters.tags?.[0]}
        onChange={(tag) => set({ tags: tag ? [tag] : undefined })}
      />
      <Filter
        label="Kind"
        any="Kind"
        options={[...TYPES, ['archived', 'Archived too']]}
        value={filters.include_archived ? 'archived' : filters.type}
        onChange={(kind) =>
          set({
            type: TYPES.find(([type]) => type === kind)?.[0],
            include_archived: kind === 'archived' || undefined,
          })
        }
      />
    </div>
  );
}
