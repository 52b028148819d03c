import { mentions } from '../client/outcome.ts';
import { nonsense } from '../client/scratch.ts';
import { check } from '../run.ts';
import { needed } from '../stops.ts';

export const SCOPE_CHECKS = [
  check(['AUTH-36', 'AUTH-38', 'SCOPE-01'], async (run) => {
    const { succeeded, missingScopes, code, summary } = await run.as('narrow').probe('audit_list');
    if (run.expect('SCOPE-01', 'no other scope gives audit:read', !succeeded)) {
      const isNamed = missingScopes?.includes('audit:read') === true;
      run.expect('AUTH-36', 'the refusal names the missing scope', isNamed, summary);
      const isStepUp = missingScopes !== undefined || code === 'forbidden';
      run.expect('AUTH-38', 'a tool out of scope is refused, not unknown', isStepUp, summary);
    }
  }),

  check(['SCOPE-01'], async (run) => {
    const writer = run.as('writeOnly');
    const { scratch } = run;
    const page = await scratch.put(scratch.draft(), writer);
    for (const [name, args] of [
      ['memory_read', { path: page.path }],
      ['memory_list', { prefix: scratch.prefix }],
      ['memory_search', { query: nonsense() }],
    ] as const) {
      const { succeeded } = await writer.probe(name, args);
      run.expect('SCOPE-01', 'memory:write does not give memory:read', !succeeded, name);
    }
    const brief = await writer.probe('context_brief', { focus: page.query });
    run.expect('SCOPE-01', 'nor does the brief show pages', !mentions(brief, page.secret));
  }),

  check(['TOOL-11'], async (run) => {
    const writer = run.as('writeOnly');
    needed(run.target.context.profile !== 'none', 'without a profile, a brief has only one part');
    await writer.get('profile_get');
    const { value, succeeded, summary } = await writer.call('context_brief');
    if (run.expect('TOOL-11', 'the brief works without memory:read', succeeded, summary)) {
      const isNamed = value?.omitted.some((part) => part.startsWith('memory')) === true;
      run.expect('TOOL-11', 'it names memory as left out', isNamed);
    }
  }),

  check(['CTX-06'], async (run) => {
    const other = run.as('other');
    const page = await run.scratch.putFindable();
    const ours = [page.secret, page.path, run.target.context.mcp_endpoint];
    for (const [name, args] of [
      ['memory_search', { query: page.query }],
      ['memory_list', { prefix: run.scratch.prefix }],
      ['context_brief', { focus: page.query }],
      ['audit_list', { limit: 100 }],
    ] as const) {
      const outcome = await other.call(name, args);
      other.valueOf(name, outcome);
      // Quoted, since this context's address may be the start of the other's.
      const shows = mentions(outcome, ...ours.map((text) => `${text}"`));
      run.expect('CTX-06', 'the other context shows nothing of this one', !shows, name);
    }
    const read = await other.probe('memory_read', { path: page.path });
    run.expect('CTX-06', 'it has no page of this one', !read.succeeded);
  }),
];
