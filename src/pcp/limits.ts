const KIB = 1024;
const MIB = 1024 * KIB;

export const MAX_REQUEST_BYTES = 4 * MIB;
export const MAX_PAGE_BYTES = MIB;
export const MAX_FRONTMATTER_BYTES = 16 * KIB;
export const MAX_PROFILE_BYTES = 32 * KIB;

/** UTF-8 bytes of stored text in one tool result: about 20,000 tokens at most, in any script. */
export const MAX_RESULT_BYTES = 56_000;
export const CHARACTERS_PER_TOKEN = 4;

export const CALLS_PER_MINUTE = 1200;
/** For one grant. Fewer than a process has connections to PostgreSQL, so that some stay free. */
export const CALLS_AT_ONCE = 8;
/** Behind those. Enough for a grant to send a minute's calls in one burst. */
export const CALLS_WAITING = 1200;
export const UNDO_DAYS = 30;

/** How long a grant may go unused (PCP §3.4 item 7). */
export const IDLE_DAYS = 90;
