import fc from 'fast-check';
import { deletePage } from '../../src/memory/delete-page.ts';
import { movePage } from '../../src/memory/move-page.ts';
import { resolveProposal } from '../../src/memory/review/resolve-proposal.ts';
import { proposePage, writePage } from '../../src/memory/write-page.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { shareBucket } from '../../src/people/buckets/manage.ts';
import { addDelegation } from '../../src/people/delegations.ts';
import { addMember, removeMember } from '../../src/people/members.ts';
import { createErasure } from '../../src/portability/erasure/operations.ts';
import { importPages } from '../../src/portability/import/import-pages.ts';
import { openImport } from '../../src/portability/import/open-import.ts';
import { registerExtension } from '../../src/profile/extensions.ts';
import { updateProfile } from '../../src/profile/update-profile.ts';
import { asFolder } from './archives.js';

const awkward = fc.constantFrom(
  '\r\n',
  '\n---\n',
  'no',
  '1:30',
  '\u2028',
  '\uFEFF',
  '😀',
  '"',
  ' #',
);
const text = fc
  .array(fc.oneof(awkward, fc.string({ unit: 'grapheme' })), { maxLength: 6 })
  .map((parts) => `x${parts.join('')}`);
const path = fc.constantFrom('a', 'b/c', 'b/c/d', 'Mixed.Case', 'style/voice', 'e.md', 'a/1', 'f');

const step = fc.record({
  verb: fc.constantFrom(...'write write write propose propose move delete profile'.split(' ')),
  path,
  to: path,
  body: text,
  verdict: fc.constantFrom('approve', 'reject', undefined, undefined),
  frontmatter: fc.record(
    {
      title: fc.constantFrom('Plain', 'yes', 'A: b # c', 'Ünïcode 😀'),
      tags: fc.subarray(['tea', 'null', '007']),
      sensitivity: fc.constantFrom('normal', 'sensitive'),
      partition: fc.constantFrom('default', 'garden'),
      importance: fc.double({ min: 0, max: 1, noNaN: true }),
      x_any: fc.oneof(text, fc.jsonValue({ maxDepth: 2 })),
    },
    { requiredKeys: ['title'] },
  ),
});

/** Fills a context through its operations, in the same way for the same seed. */
export async function fillAtRandom(context, kind, seed) {
  const run = context.asOwner;
  await run(createBucket, { name: 'garden', label: 'The garden', description: 'Beds & seeds' });
  await run(addMember, { id: 'agent:scribe', role: 'contributor' });
  if (kind === 'team') {
    await run(addMember, { id: 'human:ines', display_name: 'Inês', role: 'editor' });
    await run(addMember, { id: 'human:gone', role: 'viewer' });
    await run(shareBucket, { name: 'garden', principal: 'human:ines', role: 'reviewer' });
    await run(addDelegation, { agent: 'agent:scribe', human: 'human:ines' });
    await run(removeMember, { id: 'human:gone' });
  } else {
    await run(updateProfile, { namespace: 'pcp.health', patch: { providers: [{ name: 'Lee' }] } });
  }
  await run(registerExtension, { namespace: 'org.example.pets', schema: { type: 'object' } });
  const contents = await openImport(asFolder({ 'seeds.csv': 'name,count\nbeans,3\n' }));
  await run(importPages, { contents: () => contents });
  await run(writePage, { path: 'erased', body: 'Soon gone' });
  await run(createErasure, { paths: ['erased'] });
  for (let version = 1; version <= 12; version++) {
    await run(writePage, { path: 'long-history', body: `Version ${version}` });
  }

  for (const drawn of fc.sample(step, { seed, numRuns: 60 })) {
    await take(run, drawn).catch((error) => {
      if (error.code === 'internal') {
        throw error;
      }
    });
  }
}

async function take(run, { verb, path, to, body, frontmatter, verdict }) {
  if (verb === 'write') {
    await run(writePage, { path, body, frontmatter });
  } else if (verb === 'propose') {
    const { partition: _, ...proposed } = frontmatter;
    const { revision } = await run(proposePage, { path, body, frontmatter: proposed });
    await (verdict && run(resolveProposal, { path, revision, verb: verdict }));
  } else if (verb === 'move') {
    await run(movePage, { path, to });
  } else if (verb === 'delete') {
    await run(deletePage, { path });
  } else {
    await run(updateProfile, { patch: { name: body } });
    await run(updateProfile, { namespace: 'org.example.pets', patch: { [to]: body } });
  }
}
