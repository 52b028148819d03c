/** V8 keeps the whole text that a pattern last matched, as `RegExp.input`, until the next match. */
export function forgetLastMatch(): void {
  /^/.test('');
}
