import { Waypoints } from 'lucide-react';
import { useState } from 'react';
import { useRead } from '../../api/queries.ts';
import { bucketName, useNames } from '../../shared/names.ts';
import { Filter } from '../../ui/fields.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Graph } from './graph.tsx';

export default function MapScreen() {
  const { buckets } = useNames();
  const [partition, setPartition] = useState<string>();
  const query = useRead('GET /graph', { partition, limit: 120 });
  const filter = buckets.length > 1 && (
    <Filter
      label="Bucket"
      any="All buckets"
      options={buckets.map((bucket) => [bucket.name, bucketName(bucket)])}
      value={partition}
      onChange={setPartition}
    />
  );
  return (
    <Screen
      title="Map"
      lead="How your best-connected pages link to one another. Choose one to read it."
      actions={filter}
    >
      <Loaded query={query}>
        {(graph) =>
          graph.edges.length > 0 ? (
            // Pages without a link would only crowd the others, and shrink their names.
            <Graph graph={{ ...graph, nodes: graph.nodes.filter(({ links }) => links > 0) }} />
          ) : (
            <div className="card">
              <Empty icon={Waypoints} title="No page links to another yet">
                Write [[the title of a page]] in another one, and both appear here.
              </Empty>
            </div>
          )
        }
      </Loaded>
    </Screen>
  );
}
