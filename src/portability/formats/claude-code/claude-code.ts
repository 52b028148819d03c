import type { Format } from '../../import/format.ts';
import { eachFile } from '../../import/unreadable.ts';
import type { SourceFile } from '../../source/source.ts';
import { filesShaped } from '../records/shape.ts';
import { memoryFilesAmong, readMemoryFile } from './memory-files.ts';
import { isTranscript, readTranscript } from './transcripts.ts';

/** What tools and subagents left in a session's folder, or beside its file. */
const WORKINGS = /(^|\/)([\da-f-]{36}\/(tool-results|subagents)\/|agent-\w+\.jsonl$)/;

/** What else `~/.claude` holds that would pass for the person's notes. */
const CACHES = /^(cache|debug|file-history|paste-cache|plugins|shell-snapshots|statsig|todos)\//;
const IN_HOME = /^projects\/[^/]+\/(memory\/MEMORY\.md|[^/]+\.jsonl)$/;

/** Claude Code's folder, or any part of it: memory files, instructions and transcripts. */
export const claudeCode: Format = {
  name: 'claude-code',
  async claim(files) {
    const own = [...(await memoryFilesAmong(files)), ...(await filesShaped(files, isTranscript))];
    return own.length > 0 ? [...new Set([...own, ...files.filter(isLeftOut(own))])] : [];
  },
  read(files) {
    const leftOut = isLeftOut(files);
    return eachFile(
      files.filter((file) => !leftOut(file)),
      (file) => (file.name.endsWith('.md') ? readMemoryFile(file) : readTranscript(file)),
    );
  },
};

function isLeftOut(among: readonly SourceFile[]): (file: SourceFile) => boolean {
  const isHome = among.some(({ name }) => IN_HOME.test(name));
  return ({ name }) => WORKINGS.test(name) || (isHome && CACHES.test(name));
}
