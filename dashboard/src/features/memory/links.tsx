import { Waypoints } from 'lucide-react';
import { Link } from 'wouter';
import { useRead } from '../../api/queries.ts';
import { linkWords } from '../../shared/pages/link-words.ts';
import { hrefOf, type PageAddress } from '../../shared/pages/reading.ts';
import { Empty, Loaded } from '../../ui/states.tsx';

export function Links({ address, path }: { address: PageAddress; path: string }) {
  const query = useRead('GET /page/links', address);
  return (
    <Loaded query={query}>
      {({ nodes, edges, truncated }) => {
        const links = edges.flatMap(({ source, target, type }) => {
          const other = nodes.find((node) => node.path === (source === path ? target : source));
          return other && [source, target].includes(path)
            ? [{ other, words: linkWords(type, source === path) }]
            : [];
        });
        if (links.length === 0) {
          return (
            <Empty icon={Waypoints} title="No links yet">
              Write [[the title of a page]] in the text to link to it.
            </Empty>
          );
        }
        return (
          <div className="stack">
            {[...Map.groupBy(links, ({ words }) => words)].map(([words, group]) => (
              <section key={words}>
                <h3 className="eyebrow">{words}</h3>
                <ul>
                  {[...new Set(group.map(({ other }) => other))].map((other) => (
                    <li key={other.path}>
                      <Link href={hrefOf(other)}>
                        <bdi>{other.title}</bdi>
                      </Link>
                    </li>
                  ))}
                </ul>
              </section>
            ))}
            {truncated && <small>It has more links than are shown.</small>}
          </div>
        );
      }}
    </Loaded>
  );
}
