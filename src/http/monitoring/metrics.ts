import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Audited } from '../../access/audited-call.ts';
import type { Host } from '../../host/host.ts';
import { connectionCategory } from '../../pcp/connections.ts';
import { SECOND } from '../../pcp/time.ts';
import type { Served } from './requests.ts';

const buckets = [0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30];

/** One node's Prometheus metrics. Every label's values come from the source code. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #requests: Histogram<'method' | 'route' | 'status'>;

  constructor(host: Host) {
    const registers = [this.#registry];
    collectDefaultMetrics({ register: this.#registry });

    this.#requests = new Histogram({
      name: 'holdall_request_seconds',
      help: 'HTTP requests, by the time until their answer began.',
      labelNames: ['method', 'route', 'status'],
      buckets,
      registers,
    });
    const calls = new Counter({
      name: 'holdall_calls_total',
      help: 'Operations, by how they ended. A failed tool call has the HTTP status 200.',
      labelNames: ['action', 'outcome'],
      registers,
    });
    const durations = new Histogram({
      name: 'holdall_call_seconds',
      help: 'Operations, by their time.',
      labelNames: ['action'],
      buckets,
      registers,
    });
    host.runner.observer = (operation, outcome, began) => {
      const action = labelOf(operation);
      calls.inc({ action, outcome });
      durations.observe({ action }, Math.max(0, host.clock() - began) / SECOND);
    };

    const { streams, search } = host;
    this.#gauge('holdall_subscriptions', 'Subscriptions that are open.', () => streams.size);
    this.#gauge('holdall_indexes', 'Search indexes in memory.', () => search.cached.count);
    this.#gauge('holdall_index_bytes', 'What those take.', () => search.cached.bytes);
  }

  #gauge(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({
      name,
      help,
      registers: [this.#registry],
      collect: () => gauge.set(read()),
    });
  }

  count({ ms, ...labels }: Served): void {
    this.#requests.observe(labels, ms / SECOND);
  }

  async response(): Promise<Response> {
    const headers = { 'Content-Type': this.#registry.contentType, 'Cache-Control': 'no-store' };
    return new Response(await this.#registry.metrics(), { headers });
  }
}

/** A connection's tools are named by a person, or by another server. */
function labelOf({ action, categories }: Audited): string {
  return categories.some((category) => category.startsWith(connectionCategory('')))
    ? 'connection'
    : action;
}
