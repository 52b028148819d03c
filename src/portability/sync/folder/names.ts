/** Windows keeps these names for devices, whatever follows a dot. */
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i;

/** Windows drops a final dot, and a folder `a.md` would be in the way of the page `a`. */
const BAD_FOLDER_END = /\.(md)?$/i;

/** Gives out file names that are free on every file system, also one that ignores case. */
export class FileNames {
  readonly #spellings: Map<string, string>;
  readonly #closed: Set<string>;

  /** No name is given out within the `closed` folders. */
  constructor(inUse: readonly string[], closed: readonly string[] = []) {
    this.#closed = new Set(closed.map((name) => name.toLowerCase()));
    this.#spellings = new Map(inUse.map((name) => [name.toLowerCase(), name]));
  }

  /** `PATH.md`, as in an export, wherever that can be. */
  claim(path: string): string {
    const segments = path.split('/').map((segment) => segment.replace(DEVICE, '$1_'));
    const last = segments.pop();
    let prefix = '';
    for (const segment of segments) {
      let folder = prefix + segment.replace(BAD_FOLDER_END, '$&_');
      while (this.#closed.has(folder.toLowerCase())) {
        folder += '_';
      }
      prefix = `${this.#spell(folder)}/`;
    }
    return this.#claimStem(`${prefix}${last}`);
  }

  /** Next to a file, whose name need not be a valid path. */
  claimBeside(name: string, suffix: string): string {
    return this.#claimStem(name.replace(/\.\w+$/, '') + suffix);
  }

  #claimStem(stem: string): string {
    let name = `${stem}.md`;
    for (let number = 2; this.#spellings.has(name.toLowerCase()); number++) {
      name = `${stem} (${number}).md`;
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
