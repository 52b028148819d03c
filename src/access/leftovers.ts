/** Drops what Node itself keeps of a text that has been handled. */
export function forgetLeftovers(): void {
  // V8 keeps the whole text that a pattern last matched, as `RegExp.input`, until the next match.
  /^/.test('');
  replaceBufferPool();
}

/** Small buffers are cut from one pool. Others may still use the old one, so it cannot be wiped. */
function replaceBufferPool(): void {
  const nextPool = () => Buffer.allocUnsafe(1024).buffer;
  const old = nextPool();
  let pool = old;
  while (pool === old) {
    pool = nextPool();
  }
  // It may be memory that has just been freed.
  new Uint8Array(pool).fill(0);
}
