/** Roughly what a character costs a model: its UTF-8 bytes, or those of its escaped form. */
function sizeOf(character: string): number {
  const codePoint = character.codePointAt(0) ?? 0;
  if (codePoint < 0x80) {
    return codePoint < 0x09 || '&<>"\''.includes(character) ? 6 : 1;
  }
  if (codePoint < 0x800) {
    return 2;
  }
  return codePoint < 0x10000 ? 3 : 4;
}

export function textSize(text: string): number {
  let size = 0;
  for (const character of text) {
    size += sizeOf(character);
  }
  return size;
}

/** The longest start of `text` within `bytes`. It ends at a line or a word where one is near. */
export function startWithin(text: string, bytes: number): string {
  let length = 0;
  let size = 0;
  for (const character of text) {
    size += sizeOf(character);
    if (size > bytes) {
      const breaks = ['\n', ' '].map((mark) => text.lastIndexOf(mark, length - 1) + 1);
      return text.slice(0, breaks.find((end) => end > length * 0.8 && end <= length) ?? length);
    }
    length += character.length;
  }
  return text;
}

/** The longest start of a list whose sizes add up to no more than `room`. */
export function itemsWithin<Item>(
  items: readonly Item[],
  room: number,
  measure: (item: Item) => number,
): Item[] {
  let used = 0;
  return items.filter((item) => {
    used += measure(item);
    return used <= room;
  });
}
