import { once } from 'node:events';
import { listenOnLoopback } from './loopback.js';
import { emptyPlace, tempFolder } from './places.js';

/** A place with the default embedder, an empty model cache, and a local stand-in for the hub. */
export async function placeWithoutModel(answer) {
  const hub = await listenOnLoopback(answer);
  const place = await emptyPlace('sqlite', {
    HOLDALL_EMBEDDER: '',
    HOLDALL_MODELS: tempFolder(),
    HF_ENDPOINT: hub.origin,
  });
  return { place, asked: once(hub.server, 'request') };
}

export const neverAnswer = () => {};
