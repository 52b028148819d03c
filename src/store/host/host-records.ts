import type { Sql } from '../database/database.ts';
import { AdmissionRecords } from './admissions.ts';
import { ContextDirectory } from './contexts.ts';
import { HostValues } from './host-values.ts';

/** Everything that is looked up before a request has a context. None of it is content. */
export class HostRecords {
  constructor(private readonly sql: Sql) {}

  get values(): HostValues {
    return new HostValues(this.sql);
  }

  get contexts(): ContextDirectory {
    return new ContextDirectory(this.sql);
  }

  get admissions(): AdmissionRecords {
    return new AdmissionRecords(this.sql);
  }
}
