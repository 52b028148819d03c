import type { PageSummary } from '../../api/types.ts';

interface MarkdownNode {
  type: string;
  value?: string;
  url?: string;
  children?: MarkdownNode[];
}

const WIKILINK = /\[\[([^[\]\n]+)\]\]/;

function keyOf(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replace(/\.md$/, '')
    .replace(/[\s_-]+/g, '-');
}

/** By its path or its title, with any number of its folders before them. */
function isCalled({ title, path }: PageSummary, name: string): boolean {
  const folders = path.slice(0, path.lastIndexOf('/') + 1);
  return [path, folders + title].some((one) => `/${keyOf(one)}`.endsWith(`/${keyOf(name)}`));
}

function nodeFor(inside: string, linked: readonly PageSummary[]): MarkdownNode {
  const [target = '', label = target] = inside.split('|');
  const name = target.replace(/#.*/, '').trim();
  const named = linked.filter((page) => isCalled(page, name));
  const page = named.find(({ lifecycle }) => lifecycle !== 'archived') ?? named[0];
  return page
    ? { type: 'link', url: page.path, children: [{ type: 'text', value: label }] }
    : { type: 'text', value: `[[${inside}]]` };
}

/** A remark plugin that makes a link of each `[[name]]` that names one of the `linked` pages. */
export function wikilinks(linked: readonly PageSummary[]) {
  return function visit(parent: MarkdownNode): void {
    parent.children &&= parent.children.flatMap((node) => {
      if (node.type === 'text') {
        const parts = (node.value ?? '').split(WIKILINK);
        return parts.map((part, index) =>
          index % 2 === 1 ? nodeFor(part, linked) : { type: 'text', value: part },
        );
      }
      if (node.type !== 'link') {
        visit(node);
      }
      return node;
    });
  };
}
