import { request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { text } from 'node:stream/consumers';

/** One request on a new connection. `fetch` would not take our Host, certificate or TLS version. */
export async function send(url, { body, ...options } = {}) {
  const request = url.startsWith('https:') ? secureRequest : plainRequest;
  const response = await new Promise((resolve, reject) => {
    request(url, { agent: false, ...options }, resolve)
      .on('error', reject)
      .end(body);
  });
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}
