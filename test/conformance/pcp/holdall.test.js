import { describe, expect, it } from 'vitest';
import { READING_TOOLS } from '../../../src/conformance/client/tool-shapes.ts';
import { REQUIREMENTS } from '../../../src/conformance/requirements.ts';
import { writePage } from '../../../src/memory/write-page.ts';
import { EVERY_SCOPE } from '../../support/holdall.js';
import { queryDirectly } from '../../support/stored-data.js';
import { faultsOf, idsWith, resultOf, startPersonal, startTeam, willingOwner } from './subjects.js';

const SHED = { path: 'shed', body: 'The shed needs a new roof.', frontmatter: { title: 'Shed' } };

/** What PCP expects to be checked from outside, less what passes in this report. */
function unproved(report) {
  const outside = REQUIREMENTS.filter(({ method }) => method.startsWith('S')).map(({ id }) => id);
  return idsWith(report, 'not_checked').filter((id) => outside.includes(id));
}

describe('a real Holdall', () => {
  it('has no fault as a personal context, and is left as it was', async () => {
    const subject = await startPersonal({ custody: 'user' });
    await subject.holdall.asOwner(writePage, SHED);
    const { call } = await subject.holdall.connect(EVERY_SCOPE);
    const everything = { include_archived: true, include_review: ['proposed', 'rejected'] };
    const before = await call('memory_list', everything);

    const report = await subject.check({ allowWrites: true });

    expect(faultsOf(report)).toEqual([]);
    expect(unproved(report).join(' ')).toMatchInlineSnapshot(
      `"AUTH-19 AUTH-22 AUTH-25 AUTH-28 AUTH-30 AUTH-31 AUTH-32 AUTH-33 AUTH-41 PROF-05 SCOPE-03 AUD-06 KEY-05 CTX-06 SEC-01 SEC-05"`,
    );
    expect(await call('memory_list', everything)).toEqual(before);
    expect((await call('profile_get')).profile.timezone).toBe('Europe/Lisbon');
    expect(report.left_behind.join()).not.toMatch(/page|profile/);
  });

  it('has no fault as a team, with approvals and rate limits', async () => {
    const subject = await startTeam({ settings: { HOLDALL_RATE_LIMIT: 'on' } });
    const askPerson = await willingOwner(subject);

    const report = await subject.check({ allowWrites: true, askPerson, flood: true });

    expect(faultsOf(report)).toEqual([]);
    expect(unproved(report).join(' ')).toMatchInlineSnapshot(
      `"AUTH-19 AUTH-41 PROF-05 TOOL-17 SEC-05"`,
    );
    expect(report.left_behind.join()).not.toMatch(/page|profile|grant/);
    expect(report.results.map(({ id }) => id)).toEqual(REQUIREMENTS.map(({ id }) => id));
    for (const id of idsWith(report, 'pass')) {
      expect(resultOf(report, id).observations, id).not.toEqual([]);
    }
  });

  it('is only read without leave to write, whatever the tokens allow', async () => {
    const { check, proxy, holdall, team } = await startTeam();
    await team.asOwner(writePage, SHED);
    const stored = () =>
      Promise.all(
        ['pages', 'profile_documents', 'oauth_clients'].map((table) =>
          queryDirectly(holdall.place, `select * from ${table}`),
        ),
      );
    const before = await stored();

    const report = await check();

    expect(await stored()).toEqual(before);
    const posts = proxy.requests.filter(({ method }) => method === 'POST');
    expect(posts.filter(({ url }) => !url.endsWith('/mcp'))).toEqual([]);
    expect(posts.filter(({ tool }) => tool && !READING_TOOLS.includes(tool))).toEqual([]);
    expect(faultsOf(report)).toEqual([]);
    expect(report.left_behind).toEqual([]);
    expect(resultOf(report, 'SCOPE-02').reason).toBe('needs --allow-writes');
    expect(resultOf(report, 'MEM-04').status).toBe('pass');
    expect(JSON.stringify(report)).not.toMatch(/roof|Shed/);
  });

  it('passes nothing that takes a token or a scope which it was not given', async () => {
    const { check, holdall } = await startPersonal();

    const anonymous = await check({ tokens: {} });
    const main = await holdall.newToken(['memory:read', 'memory:write']);
    const narrow = await check({ tokens: { main }, allowWrites: true });

    expect(idsWith(anonymous, 'pass').filter((id) => !/^(DISC|AUTH|SEC)/.test(id))).toEqual([
      'TOOL-02',
    ]);
    expect(resultOf(anonymous, 'AUD-02').reason).toBe('needs --token');
    expect([...faultsOf(anonymous), ...faultsOf(narrow)]).toEqual([]);
    expect(resultOf(narrow, 'AUD-04').reason).toBe('needs audit:read in --token');
    expect(resultOf(narrow, 'MEM-21').reason).toBe('needs memory.sensitive:read in --token');
  });
});
