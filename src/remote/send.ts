import { type IncomingMessage, request as requestHttp } from 'node:http';
import { Agent, request as requestHttps } from 'node:https';
import { checkedLookup } from './fetch-json.ts';
import { internet } from './network.ts';

const privateAgent = new Agent({ keepAlive: false });

export interface Outgoing {
  /** The operator has allowed this address, public or not. Any other URL must be `isFetchable`. */
  isExempt: boolean;
  method?: string;
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

/** One request through the address guard. It follows no redirect. */
export function send(url: URL, { isExempt, body, ...options }: Outgoing): Promise<IncomingMessage> {
  const isHttps = url.protocol === 'https:';
  const route = isExempt
    ? { agent: isHttps && privateAgent }
    : { agent: internet.agent, lookup: checkedLookup(internet) };
  const request = (isHttps ? requestHttps : requestHttp)(url, { ...options, ...route });
  return new Promise((resolve, reject) => {
    request.on('response', resolve).on('error', reject).end(body);
  });
}
