import { json } from 'node:stream/consumers';
import { listenOnLoopback } from './loopback.js';

/**
 * An OpenAI-compatible server on loopback, until the test ends. `answer` is given each request's
 * body and the response, and returns the JSON to send unless it has sent something itself.
 */
export async function startModelServer(answer) {
  const requests = [];
  const { origin, stop } = await listenOnLoopback(async (request, response) => {
    const body = await json(request);
    requests.push({ path: request.url, authorization: request.headers.authorization, body });
    const sent = await answer(body, response);
    if (!response.headersSent) {
      response.end(JSON.stringify(sent));
    }
  });
  return { url: `${origin}/v1`, requests, stop };
}

export const chatAnswer = (content) => ({ choices: [{ message: { role: 'assistant', content } }] });

export const withStatus = (status, headers) => (_body, response) => {
  response.writeHead(status, headers).end('{"error":"about the tortoise"}');
};
