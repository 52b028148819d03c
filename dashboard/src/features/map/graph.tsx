import { ZoomIn, ZoomOut } from 'lucide-react';
import { useMemo, useState } from 'react';
import { Link } from 'wouter';
import type { Output } from '../../api/types.ts';
import { hrefOf } from '../../shared/pages/reading.ts';
import { IconButton } from '../../ui/button.tsx';
import { count, number } from '../../words/text.ts';
import { layOut, type Spot } from './layout.ts';

const LABEL_LENGTH = 22;
const MAX_ZOOM = 4;

function shortened(title: string): string {
  const letters = [...title];
  return letters.length > LABEL_LENGTH ? `${letters.slice(0, LABEL_LENGTH - 1).join('')}…` : title;
}

export function Graph({ graph }: { graph: Output<'GET /graph'> }) {
  const { spots, lines, frame } = useMemo(() => layOut(graph), [graph]);
  const [zoom, setZoom] = useState(1);
  const [pointed, setPointed] = useState<Spot>();
  const touching = lines.filter(({ source, target }) => source === pointed || target === pointed);
  const near = new Set([pointed, ...touching.flatMap(({ source, target }) => [source, target])]);

  return (
    <div className="card map">
      <div className="map-scroller">
        <svg
          viewBox={`${frame.x} ${frame.y} ${frame.width} ${frame.height}`}
          style={{ width: `max(${zoom * 100}%, ${zoom * 44}rem)` }}
          aria-label="Pages and their links"
        >
          {lines.map((line) => {
            const { source, target, type } = line;
            return (
              <line
                key={`${source.path} ${type} ${target.path}`}
                className={touching.includes(line) ? 'near' : undefined}
                x1={source.x}
                y1={source.y}
                x2={target.x}
                y2={target.y}
              />
            );
          })}
          {spots.map((spot) => (
            <Link
              key={spot.path}
              href={hrefOf(spot)}
              aria-label={spot.title}
              className={pointed && !near.has(spot) ? 'far' : undefined}
              onPointerEnter={() => setPointed(spot)}
              onPointerLeave={() => setPointed(undefined)}
              onFocus={() => setPointed(spot)}
              onBlur={() => setPointed(undefined)}
            >
              <circle
                cx={spot.x}
                cy={spot.y}
                r={spot.radius}
                className={spot.pinned ? 'pinned' : undefined}
              />
              <text x={spot.x} y={spot.y + spot.radius + 15}>
                {spot === pointed ? spot.title : shortened(spot.title)}
              </text>
            </Link>
          ))}
        </svg>
      </div>
      <footer className="cluster tight">
        <small className="grow">
          Showing {number(spots.length)} of {count(graph.total_nodes, 'page')}. Pinned ones are
          solid.
        </small>
        <IconButton
          icon={ZoomOut}
          label="Zoom out"
          disabled={zoom === 1}
          onClick={() => setZoom(zoom - 0.5)}
        />
        <IconButton
          icon={ZoomIn}
          label="Zoom in"
          disabled={zoom === MAX_ZOOM}
          onClick={() => setZoom(zoom + 0.5)}
        />
      </footer>
    </div>
  );
}
