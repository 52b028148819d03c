import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Output } from '../../api/types.ts';

type Graph = Output<'GET /graph'>;
export type Spot = Graph['nodes'][number] & { x: number; y: number; radius: number };

const TICKS = 250;
const MARGIN = 70;
/** A small graph is not blown up to fill the frame. */
const LEAST = { width: 940, height: 540 };

/** Settled at once and the same each time, so nothing moves while it is read. */
export function layOut({ nodes, edges }: Graph) {
  const spots = nodes.map(
    (node) => ({ ...node, radius: 5 + Math.min(Math.sqrt(node.links) * 2.5, 14) }) as Spot,
  );
  const byPath = new Map(spots.map((spot) => [spot.path, spot]));
  const lines = edges.flatMap(({ source, target, type }) => {
    const [from, to] = [byPath.get(source), byPath.get(target)];
    return from && to ? [{ source: from, target: to, type }] : [];
  });
  forceSimulation(spots)
    .force('links', forceLink<Spot, (typeof lines)[number]>(lines).distance(120))
    .force('apart', forceManyBody().strength(-520))
    .force('room', forceCollide(62))
    .force('x', forceX().strength(0.06))
    .force('y', forceY().strength(0.14))
    .stop()
    .tick(TICKS);

  const span = (axis: 'x' | 'y', least: number) => {
    const values = spots.map((spot) => spot[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const size = Math.max(high - low + 2 * MARGIN, least);
    return [(low + high - size) / 2, size] as const;
  };
  const [[x, width], [y, height]] = [span('x', LEAST.width), span('y', LEAST.height)];
  return { spots, lines, frame: { x, y, width, height } };
}
