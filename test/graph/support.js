import { traverse } from '../../src/graph/traverse.ts';
import { connect } from '../search/search-support.js';
import { startHoldall } from '../support/holdall.js';

export const spelt = (edges) => edges.map((edge) => `${edge.source} ${edge.type} ${edge.target}`);
export const linking = (rel, target) => ({ relations: [{ rel, target }] });

export async function start(options) {
  const holdall = await startHoldall(options);
  const client = await connect(holdall);
  return {
    ...client,
    holdall,
    asOwner: holdall.asOwner,
    write: (path, body, frontmatter) => client.write(path, body, { title: path, ...frontmatter }),
    edgesAt: async (path, more) =>
      spelt((await holdall.asOwner(traverse, { path, ...more })).edges),
  };
}
