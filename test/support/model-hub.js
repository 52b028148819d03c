import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { emptyPlace, tempFolder } from './places.js';

/** A place with the default embedder, an empty model cache, and a local stand-in for the hub. */
export async function placeWithoutModel(answer) {
  const hub = createServer(answer).listen(0, '127.0.0.1');
  await once(hub, 'listening');
  onTestFinished(() => {
    hub.closeAllConnections();
    hub.close();
  });
  const place = await emptyPlace('sqlite', {
    HOLDALL_EMBEDDER: '',
    HOLDALL_MODELS: tempFolder(),
    HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}`,
  });
  return { place, asked: once(hub, 'request') };
}

export const neverAnswer = () => {};
