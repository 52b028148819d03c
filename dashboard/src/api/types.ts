import type { z } from 'zod';
import type { TypedRoute } from '../../../src/http/api/table/index.ts';

export type { Session, SessionContext } from '../../../src/http/dashboard/session.ts';

type Operations = { [Route in TypedRoute as Route['address']]: Route['operation'] };

/** Such as `GET /pages`. Each type here comes from the server's own table of routes. */
export type Address = keyof Operations;
export type Input<At extends Address> = z.input<Operations[At]['input']>;
export type Output<At extends Address> = z.output<Operations[At]['output']>;

export type PageSummary = Output<'GET /pages'>['pages'][number];
export type SearchHit = Output<'POST /search'>['results'][number];
export type Page = Output<'GET /page'>;
export type Receipt = Output<'POST /page'>;
export type Grant = Output<'GET /grants'>['grants'][number];
export type Scope = Output<'GET /scopes'>['scopes'][number];
export type Bucket = Output<'GET /partitions'>['buckets'][number];
export type Member = Output<'GET /principals'>['members'][number];
export type Proposal = Output<'GET /proposals'>['items'][number];
export type LogEntry = Output<'GET /audit'>['entries'][number];
export type Connection = Output<'GET /connections/{id}'>;
