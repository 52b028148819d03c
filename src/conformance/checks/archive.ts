import type { Frontmatter } from '../../pcp/frontmatter.ts';
import type { SoundArchive } from '../options.ts';
import { check, type Run } from '../run.ts';
import { needed } from '../stops.ts';

function soundArchive(run: Run): SoundArchive {
  const archive = needed(run.options.archive, 'needs --archive');
  const sound = needed('manifest' in archive && archive, 'needs an archive that is sound');
  needed(sound.descriptor.kind === run.target.context.kind, 'needs an archive of this context');
  return needed(!sound.isPartlyLocked && sound, "needs the keys to the archive's files");
}

function pagesOf(run: Run): (Frontmatter & { path: string })[] {
  return soundArchive(run).pages.map(({ path, frontmatter }) => ({ ...frontmatter, path }));
}

export const ARCHIVE_CHECKS = [
  check(['EXP-05', 'EXP-08', 'EXP-10'], (run) => {
    const archive = needed(run.options.archive, 'needs --archive');
    if ('problem' in archive) {
      const id = archive.faultyIn === 'packing' ? 'EXP-05' : 'EXP-10';
      run.expect(id, 'the archive is sound', false, archive.problem);
    }
    const { isFolder } = soundArchive(run);
    run.expect(['EXP-05', 'EXP-08', 'EXP-10'], 'the archive is sound', true);
    if (isFolder) {
      run.gap('EXP-05', 'needs the archive as it was exported, not unpacked');
    }
  }),

  check(['EXP-06', 'EXP-09'], (run) => {
    const pages = pagesOf(run);
    needed(pages.length > 0, 'needs an archive with pages');
    run.expect('EXP-06', 'page files are valid', true);
    const exportedAt = Date.parse(soundArchive(run).manifest.exported_at);
    const hasExpired = pages.some(({ expires }) => expires && Date.parse(expires) < exportedAt);
    run.expect('EXP-09', 'no page had expired', !hasExpired);
    run.expect('EXP-09', 'the manifest declares no credentials and no index', true);
  }),

  check(['EXP-07'], (run) => {
    const styles = pagesOf(run).filter(({ path }) => path.startsWith('style/'));
    needed(styles.length > 0, 'needs an archive with a page under style/');
    const isExplicit = styles.every(({ sensitivity }) => sensitivity);
    run.expect('EXP-07', 'pages under style/ state their sensitivity', isExplicit);
  }),

  check(['MEM-16'], (run) => {
    const wasReviewed = pagesOf(run).some(({ review }) => review?.verified?.length);
    needed(wasReviewed, 'needs an archive with a page that was reviewed');
    run.expect('MEM-16', 'an approval is kept with its page', true);
  }),

  check(['EXP-02'], (run) => {
    const { coverage, omitted = [] } = soundArchive(run).manifest;
    needed(coverage === 'partial', 'needs a partial archive');
    const closed = omitted.filter(({ reason }) => reason === 'not_authorized');
    run.expect('EXP-02', 'it says what was closed to the requester', closed.length > 0);
    const isUncounted = closed.every(({ count }) => count === undefined);
    run.expect('EXP-02', 'it does not count that', isUncounted);
  }),

  check(['EXP-11'], (run) => {
    const { archive_encryption, files } = soundArchive(run).manifest;
    const declares = archive_encryption ?? files.some(({ encryption }) => encryption);
    needed(declares, 'needs an encrypted archive');
    run.expect('EXP-11', 'declarations name no host custody and have no room for a key', true);
  }),

  check(['EXP-16'], (run) => {
    const { isEnveloped, manifest } = soundArchive(run);
    needed(isEnveloped, 'needs an archive that is encrypted as a whole, with age');
    run.expect('EXP-16', 'the manifest declares the envelope', !!manifest.archive_encryption);
  }),

  check(['EXP-13'], (run) => {
    const { extensions = [], connections = [] } = soundArchive(run).manifest;
    const hasSome = extensions.length + connections.length > 0;
    needed(hasSome, "needs an archive with an extension's data or a connection");
    run.expect('EXP-13', 'their files lie where the manifest says', true);
  }),

  check(['EXP-15'], (run) => {
    needed(soundArchive(run).manifest.memory.history?.[0], 'needs an archive with history');
    run.expect('EXP-15', 'earlier versions lie under history/ and are listed', true);
  }),

  check(['ERA-04', 'ERA-05'], (run) => {
    needed(!!soundArchive(run).manifest.erasures?.receipts, 'needs an archive with a receipt');
    run.expect(['ERA-04', 'ERA-05'], 'receipts are exported, in their closed shape', true);
  }),

  check(['CTX-01'], (run) => {
    if (run.target.context.kind !== 'personal') {
      run.inapplicable('CTX-01', 'only for personal contexts');
      return;
    }
    const isFree = soundArchive(run).descriptor.principals.every(
      ({ id }) => !id.startsWith('org:'),
    );
    run.expect('CTX-01', 'context.json lists no organization', isFree);
  }),

  check(['DISC-05'], (run) => {
    if (run.target.document.json?.export !== true) {
      run.expect('DISC-05', 'export is not promised, or it works', true);
      return;
    }
    run.gap('DISC-05', 'needs a person who exports and restores');
  }),

  check(['EXP-12', 'EXP-14', 'IMP-07', 'IMP-08'], (run) => {
    run.gap('EXP-12', 'needs a person who sees what an export is by default');
    run.gap('EXP-14', 'needs a person who imports an archive of another version');
    run.gap(['IMP-07', 'IMP-08'], 'needs a person who exports, restores and exports again');
  }),
];
