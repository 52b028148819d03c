import { formerPathsOf, type Link, linksOf, nameKey } from '../../pcp/links.ts';
import type { Page } from '../../store/context/page-sealing.ts';

/** What the graph looks up. A link's label starts with its target, so one range holds all to it. */
export const linkLabel = {
  formerPath: (path: string): string => `former:${path.toLowerCase()}`,
  anyLink: 'link:',
  linksTo: (name: string): string => `link:${nameKey(name)}\n`,
};

export function linkLabelsOf(page: Page): string[] {
  const labels = [
    ...formerPathsOf(page.frontmatter).map(linkLabel.formerPath),
    ...linksOf(page).map(labelOf),
  ];
  return [...new Set(labels)];
}

function labelOf({ type, target, isWikilink }: Link): string {
  return linkLabel.linksTo(target) + [type, Number(isWikilink), target.toLowerCase()].join('\n');
}

export function linkFrom(label: string): Link {
  const [, type = '', isWikilink, target = ''] = label.split('\n');
  return { type, target, isWikilink: isWikilink === '1' };
}
