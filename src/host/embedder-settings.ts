import { SetupError } from '../pcp/errors.ts';
import { isEndpointUrl, KEY_PATTERN } from '../remote/model-endpoint.ts';
import type { EmbeddingEndpoint } from '../search/embedder/endpoint-embedder.ts';

const MAX_DIMENSIONS = 8192;

/** `none` wins over a URL, so that one setting is always enough to keep text in. */
export function readEmbeddingEndpoint(
  setting: (name: string) => string | undefined,
): EmbeddingEndpoint | undefined {
  const url = setting('HOLDALL_EMBEDDER_URL');
  const model = setting('HOLDALL_EMBEDDER');
  const key = setting('HOLDALL_EMBEDDER_KEY');
  const dimensions = Number(setting('HOLDALL_EMBEDDER_DIMENSIONS'));
  if (!url || model === 'none') {
    return undefined;
  }
  if (!isEndpointUrl(url)) {
    throw new SetupError(
      'HOLDALL_EMBEDDER_URL takes a URL with no query or password, such as ' +
        'http://127.0.0.1:11434/v1. A key goes in HOLDALL_EMBEDDER_KEY.',
    );
  }
  if (!model) {
    throw new SetupError(
      "With HOLDALL_EMBEDDER_URL, set HOLDALL_EMBEDDER to the model's name there.",
    );
  }
  if (!Number.isInteger(dimensions) || dimensions < 1 || dimensions > MAX_DIMENSIONS) {
    throw new SetupError(
      "With HOLDALL_EMBEDDER_URL, set HOLDALL_EMBEDDER_DIMENSIONS to the length of the model's " +
        `vectors, at most ${MAX_DIMENSIONS}. If you guess wrong, "holdall doctor" tells you the number.`,
    );
  }
  if (key && !KEY_PATTERN.test(key)) {
    throw new SetupError('HOLDALL_EMBEDDER_KEY holds a space, or a character that no key has.');
  }
  return { url, model, key, dimensions };
}
