import type { MiddlewareHandler } from 'hono';
import { routePath } from 'hono/route';

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];

/** All that logs and metrics learn of a request. No part of it is the sender's own text. */
export interface Served {
  method: string;
  /** The pattern that matched, such as `/c/:handle/mcp`. */
  route: string;
  status: number;
  /** Until the answer began. */
  ms: number;
}

export function observeRequests(observe: (request: Served) => void): MiddlewareHandler {
  return async (c, next) => {
    const began = performance.now();
    await next();
    observe({
      method: METHODS.includes(c.req.method) ? c.req.method : 'other',
      route: routePath(c),
      status: c.res.status,
      ms: Math.round((performance.now() - began) * 10) / 10,
    });
  };
}
