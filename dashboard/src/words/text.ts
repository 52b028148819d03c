export function number(value: number): string {
  return value.toLocaleString();
}

export function count(value: number, one: string, many = `${one}s`): string {
  return `${number(value)} ${value === 1 ? one : many}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** For a key that has no wording of its own: `blood_type` becomes "Blood type". */
export function spelledOut(key: string): string {
  return capitalized(key.replace(/^x_/, '').replace(/[_.-]+/g, ' '));
}

export function listed(items: readonly string[]): string {
  return new Intl.ListFormat('en-GB').format(items);
}

/** The server's messages start in lower case, and use PCP's word for a bucket. */
export function asSentence(message: string): string {
  return capitalized(message.replace(/\bpartition/g, 'bucket').replace(/(?<![.?!])$/, '.'));
}

export function fileSize(bytes: number): string {
  const units = ['bytes', 'kB', 'MB', 'GB'];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${number(Number((bytes / 1000 ** power).toFixed(1)))} ${units[power]}`;
}

/** An id made from a name. Empty where the name has no Latin letter or digit. */
export function slug(name: string): string {
  const plain = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return (plain.match(/[a-z0-9]+/g) ?? []).join('-').slice(0, 48);
}
