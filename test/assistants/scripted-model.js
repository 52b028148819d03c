// Stands in for an assistant's language model: it asks for given tool calls in turn, then ends.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** `api` speaks one maker's wire format. `requests` are those that offered the model tools. */
export async function startScriptedModel(api, calls) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (!api.path.test(request.url)) {
      response.writeHead(404).end();
      return;
    }
    const body = await json(request);
    const isTurn = api.offersTools(body);
    const call = isTurn ? calls[api.resultsIn(body).length] : undefined;
    if (isTurn) {
      requests.push(body);
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of api.reply(call, body)) {
      const name = event.type ? `event: ${event.type}\n` : '';
      response.write(`${name}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    /** Each call's result, as the model was shown it. */
    results: () => api.resultsIn(requests.at(-1)),
  };
}
