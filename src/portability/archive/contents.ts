import type { z } from 'zod';
import { strictAuditEntrySchema } from '../../pcp/audit-entry.ts';
import { type ContextDescriptor, DESCRIPTOR_PATH } from '../../pcp/context-descriptor.ts';
import { erasureReceiptSchema } from '../../pcp/erasure-receipt.ts';
import type { Frontmatter } from '../../pcp/frontmatter.ts';
import { isJsonObject } from '../../pcp/json.ts';
import {
  AUDIT_PATH,
  MANIFEST_PATH,
  type Manifest,
  PROFILE_CHANGES_PATH,
  profileChangeSchema,
  RECEIPTS_PATH,
} from '../../pcp/manifest.ts';
import { isSensitive, partitionOf, principalsNamedIn } from '../../pcp/page-summary.ts';
import {
  coreProfileSchema,
  healthProfileSchema,
  teamProfileSchema,
} from '../../pcp/profile-schemas.ts';
import { HEALTH_NAMESPACE } from '../../pcp/scopes.ts';
import { invalidInput } from '../../pcp/validation.ts';
import type { ArchiveFile } from './archive-file.ts';
import { linesOf, parseJson, parseJsonAs, parsePageFile } from './documents.ts';
import type { Findings } from './findings.ts';
import { pagePathOf } from './layout.ts';

export interface ArchivedPage {
  path: string;
  file: ArchiveFile;
  /** Absent where the page has none, or its file is locked. */
  id?: string;
}

/** PCP §8.3 checks 3, 5 and 6, one file at a time. */
export class ContentChecks {
  readonly pages: ArchivedPage[] = [];
  readonly #counts = new Map<string, number>();
  readonly #principals: Set<string>;
  readonly #partitions: Set<string>;

  constructor(
    private readonly manifest: Manifest,
    descriptor: ContextDescriptor,
    private readonly findings: Findings,
  ) {
    const { kind, controller, principals, partitions } = descriptor;
    this.#principals = new Set(principals.map(({ id }) => id));
    this.#partitions = new Set(partitions.map(({ name }) => name));
    if (this.#principals.size < principals.length || this.#partitions.size < partitions.length) {
      findings.add(DESCRIPTOR_PATH, 'lists a principal or a partition twice');
    }
    if (kind !== manifest.context.kind || controller !== manifest.context.controller) {
      findings.add(DESCRIPTOR_PATH, "has another kind or controller than the manifest's");
    }
    this.#requireListed(DESCRIPTOR_PATH, [
      controller,
      ...principals.flatMap(({ acts_for = [] }) => acts_for),
      ...partitions.flatMap(({ access }) => access.map(({ principal }) => principal)),
    ]);
  }

  async check(file: ArchiveFile): Promise<void> {
    const { name } = file;
    const path = pagePathOf(file);
    if (path !== undefined) {
      const frontmatter = file.locked ? undefined : await this.#checkPage(file);
      this.pages.push({ path, file, id: frontmatter?.id });
      this.#countPage(frontmatter);
    } else if (file.locked) {
      this.#add(`locked ${name}`);
    } else if (/^(history|revisions)\//.test(name)) {
      await this.#checkPage(file);
    } else if (name === AUDIT_PATH) {
      await this.#checkLines(file, strictAuditEntrySchema, (at) => [at.principal, at.on_behalf_of]);
    } else if (name === RECEIPTS_PATH) {
      await this.#checkLines(file, erasureReceiptSchema, (receipt) => [receipt.requested_by]);
    } else if (name === PROFILE_CHANGES_PATH) {
      await this.#checkLines(file, profileChangeSchema, () => []);
    } else {
      await this.#checkProfile(file);
    }
  }

  /** What a locked file hides cannot be counted. */
  compareCounts(): void {
    const { memory, audit, erasures } = this.manifest;
    const declared: [member: string, key: string, count: number][] = [
      ['memory.page_count', 'pages', memory.page_count],
      ['audit.entries', AUDIT_PATH, audit.entries],
      ['erasures.receipts', RECEIPTS_PATH, erasures?.receipts ?? 0],
    ];
    if (!this.#counts.has('locked page')) {
      declared.push(['memory.sensitive_page_count', 'sensitive', memory.sensitive_page_count]);
      for (const group of ['review_counts', 'partition_counts'] as const) {
        const given = new Map(Object.entries(memory[group] ?? {}));
        const found = [...this.#counts.keys()].filter((key) => key.startsWith(`${group}.`));
        const names = [...given.keys(), ...found.map((key) => key.slice(group.length + 1))];
        for (const name of memory[group] ? new Set(names) : []) {
          declared.push([`memory.${group}.${name}`, `${group}.${name}`, given.get(name) ?? 0]);
        }
      }
    }
    for (const [member, key, count] of declared) {
      const found = this.#counts.get(key) ?? 0;
      if (found !== count && !this.#counts.has(`locked ${key}`)) {
        this.findings.add(MANIFEST_PATH, `${member} is ${count}, but the archive has ${found}`);
      }
    }
  }

  async #checkPage(file: ArchiveFile): Promise<Frontmatter> {
    const { frontmatter } = parsePageFile(await file.read());
    this.#requireListed(file.name, principalsNamedIn(frontmatter));
    const partition = partitionOf(frontmatter);
    if (!this.#partitions.has(partition)) {
      throw invalidInput([`is in the partition ${partition}, which context.json does not list`]);
    }
    return frontmatter;
  }

  #countPage(frontmatter: Frontmatter | undefined): void {
    this.#add('pages');
    if (!frontmatter) {
      this.#add('locked page');
      return;
    }
    this.#add(`review_counts.${frontmatter.review?.state ?? 'approved'}`);
    this.#add(`partition_counts.${partitionOf(frontmatter)}`);
    if (isSensitive(frontmatter)) {
      this.#add('sensitive');
    }
  }

  async #checkLines<T>(
    file: ArchiveFile,
    schema: z.ZodType<T>,
    principalsOf: (line: T) => (string | undefined)[],
  ): Promise<void> {
    for await (const line of linesOf(file.plaintext())) {
      const place = `${file.name}, entry ${this.#add(file.name)}`;
      const value = await this.findings.about(place, () => parseJsonAs(schema, line));
      this.#requireListed(place, value ? principalsOf(value) : []);
    }
  }

  async #checkProfile(file: ArchiveFile): Promise<void> {
    const { path, type, extensions = [] } = this.manifest.profile;
    const extension = extensions.find(({ path }) => [file.name, file.entry.path].includes(path));
    if (file.name === path) {
      const schema: z.ZodType = type === 'team' ? teamProfileSchema : coreProfileSchema;
      parseJsonAs(schema, await file.read());
    } else if (extension?.namespace === HEALTH_NAMESPACE) {
      parseJsonAs(healthProfileSchema, await file.read());
    } else if (extension && !isJsonObject(parseJson(await file.read()))) {
      throw invalidInput(['is not a JSON object']);
    }
  }

  #requireListed(place: string, principals: readonly (string | undefined)[]): void {
    const stranger = principals.find((id) => id !== undefined && !this.#principals.has(id));
    if (stranger) {
      this.findings.add(place, `names ${stranger}, whom context.json does not list`);
    }
  }

  #add(key: string): number {
    const count = (this.#counts.get(key) ?? 0) + 1;
    this.#counts.set(key, count);
    return count;
  }
}
