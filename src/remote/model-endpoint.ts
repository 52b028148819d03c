/** A server that speaks OpenAI's API, such as Ollama. */
export interface ModelEndpoint {
  /** Up to and including `/v1`. */
  url: string;
  model: string;
  key?: string;
  /** Whether the operator named it, so that it may be at any address and without TLS. */
  isPrivate: boolean;
}

/** The message completes "the endpoint …". It never quotes the answer, which may quote a page. */
export class EndpointFailure extends Error {
  override readonly name = 'EndpointFailure';

  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** Nothing but a place: a secret in the URL would be shown wherever the URL is. */
export function isEndpointUrl(text: string): boolean {
  return /^https?:\/\/[^\s?#@]+$/.test(text) && URL.canParse(text);
}

/** Anything else cannot go in a header. */
export const KEY_PATTERN = /^[!-~]+$/;
