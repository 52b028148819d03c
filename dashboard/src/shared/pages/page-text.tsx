import { Archive, CalendarX, EyeOff, Hash, Pin } from 'lucide-react';
import type { Page } from '../../api/types.ts';
import { Badge, When } from '../../ui/layout.tsx';
import { listed } from '../../words/text.ts';
import { day } from '../../words/time.ts';
import { useNames } from '../names.ts';
import { authorOf } from './page-line.tsx';

export const TYPES = [
  ['semantic', 'Fact'],
  ['episodic', 'Event'],
  ['procedural', 'How-to'],
] as const;

/** Who wrote a page, and how it is filed. */
export function PageFacts({ page: { path, frontmatter } }: { page: Page }) {
  const names = useNames();
  const { tags = [], type, lifecycle, valid_until, expires, x_edited_by } = frontmatter;
  const editors = Array.isArray(x_edited_by)
    ? x_edited_by
        .filter((it) => typeof it?.client === 'string' && typeof it.principal === 'string')
        .map(names.actor)
    : [];
  return (
    <>
      <p className="muted dotted">
        <bdi>{authorOf(frontmatter, names)}</bdi>
        {editors.length > 0 && (
          <bdi>
            Edited by {listed([...new Set(editors)].map((name) => name.replace(/^You$/, 'you')))}
          </bdi>
        )}
        <span>
          Updated <When time={frontmatter.updated} />
        </span>
        <span>{path}</span>
      </p>
      <div className="cluster tight">
        <Badge icon={Archive}>{names.bucket(frontmatter.partition)}</Badge>
        {frontmatter.x_pinned === true && (
          <Badge tone="good" icon={Pin}>
            Pinned
          </Badge>
        )}
        {frontmatter.sensitivity === 'sensitive' && (
          <Badge tone="warn" icon={EyeOff}>
            Sensitive
          </Badge>
        )}
        {lifecycle === 'stale' && <Badge tone="warn">Outdated</Badge>}
        {lifecycle === 'archived' && <Badge tone="warn">Archived</Badge>}
        {valid_until && <Badge>True until {day(valid_until)}</Badge>}
        {expires && (
          <Badge tone="bad" icon={CalendarX}>
            Disappears on {day(expires)}
          </Badge>
        )}
        {type && <Badge>{TYPES.find(([value]) => value === type)?.[1]}</Badge>}
        {tags.map((tag) => (
          <Badge key={tag} icon={Hash}>
            {tag}
          </Badge>
        ))}
      </div>
    </>
  );
}
