// The ways in which the proxy breaks a server. Each gives a `fault` for `startProxy`.

/** Changes the requests that `applies` picks. */
export function onRequest(applies, change) {
  return (request, forward) => {
    if (applies(request)) {
      change(request);
    }
    return forward(request);
  };
}

export function onReply(applies, change) {
  return async (request, forward) => {
    const reply = await forward(request);
    if (applies(request, reply)) {
      await change(reply, request);
    }
    return reply;
  };
}

export function onDocument(pattern, change) {
  return onReply(
    ({ url }, { status }) => status === 200 && pattern.test(url),
    ({ json }) => change(json),
  );
}

/** Changes the successful results of the JSON-RPC methods or tools that match. */
export function onResult(pattern, change) {
  return onReply(
    ({ tool, json }, reply) =>
      pattern.test(tool ?? json?.method) && reply.json?.result && !reply.json.result.isError,
    ({ json }, request) => change(json.result, request),
  );
}

export function onOutput(pattern, change) {
  return onResult(pattern, ({ structuredContent }, request) => change(structuredContent, request));
}

export function onFailure(change) {
  return onReply(
    (_, { json }) => json?.result?.isError,
    ({ json }, request) => change(json.result, request),
  );
}

export function onListedTool(name, change) {
  return onResult(/tools\/list/, ({ tools }) =>
    tools.filter((tool) => tool.name === name).forEach(change),
  );
}

export function onWrite(change) {
  return onRequest(
    ({ tool, args }) => tool === 'memory_write' && args.frontmatter,
    ({ args }) => change(args),
  );
}

/** Lets one token do what only another may, in the requests that `applies` picks. */
export function mistake(token, forToken, applies = () => true) {
  return onRequest(
    (request) => request.token === token && applies(request),
    ({ headers }) => {
      headers.authorization = `Bearer ${forToken}`;
    },
  );
}

export function together(faults) {
  return (request, forward) =>
    faults.reduce((next, fault) => (passed) => fault(passed, next), forward)(request);
}
