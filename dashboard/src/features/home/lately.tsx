import { Sprout } from 'lucide-react';
import { Link } from 'wouter';
import { useRead } from '../../api/queries.ts';
import { useNames } from '../../shared/names.ts';
import { authorOf, PageLine } from '../../shared/pages/page-line.tsx';
import { hrefOf } from '../../shared/pages/reading.ts';
import { Avatar, Card } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';

export function Lately() {
  const names = useNames();
  const query = useRead('GET /pages', { order: 'recent', limit: 7 });
  return (
    <Card title="Remembered lately" actions={<Link href="/memory">See all</Link>}>
      <Loaded query={query}>
        {({ pages }) =>
          pages.length === 0 ? (
            <Empty icon={Sprout} title="Nothing yet">
              Tell an assistant “remember that I take my tea black”, and it turns up here.
            </Empty>
          ) : (
            <ul className="links">
              {pages.map((page) => (
                <li key={page.path}>
                  <Link href={hrefOf(page)} className="row">
                    <Avatar name={authorOf(page, names)} />
                    <PageLine page={page} names={names} />
                  </Link>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}
