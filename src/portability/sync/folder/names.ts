/** Windows keeps these names for devices, whatever follows a dot. */
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i;

/** Windows drops a final dot, and a folder `a.md` would be in the way of the page `a`. */
const BAD_FOLDER_END = /\.(md)?$/i;

/** Gives out file names that are free on every file system, also one that ignores case. */
export class FileNames {
  readonly #spellings: Map<string, string>;

  constructor(inUse: readonly string[]) {
    this.#spellings = new Map(inUse.map((name) => [name.toLowerCase(), name]));
  }

  /** `PATH.md`, as in an export, wherever that can be. */
  claim(path: string): string {
    const segments = path.split('/').map((segment) => segment.replace(DEVICE, '$1_'));
    const last = segments.pop();
    let prefix = '';
    for (const segment of segments) {
      prefix = `${this.#spell(prefix + segment.replace(BAD_FOLDER_END, '$&_'))}/`;
    }
    let name = `${prefix}${last}.md`;
    for (let number = 2; this.#spellings.has(name.toLowerCase()); number++) {
      name = `${prefix}${last} (${number}).md`;
    }
    return this.#spell(name);
  }

  release(name: string): void {
    this.#spellings.delete(name.toLowerCase());
  }

  #spell(name: string): string {
    const spelling = this.#spellings.get(name.toLowerCase()) ?? name;
    this.#spellings.set(name.toLowerCase(), spelling);
    return spelling;
  }
}
