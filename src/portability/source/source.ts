import type { Readable } from 'node:stream';

export interface SourceFile {
  /** Relative, with forward slashes, and without a wrapper folder that all files share. */
  name: string;
  bytes: number;
  modified?: number;
  /** That wrapper folder, if there was one. */
  wrapper?: string;
  /** Its content, afresh at each call. The stream fails if it outgrows `bytes`. */
  open(): Readable;
}

/** The files of a zip, a tar, an age file, a folder or a lone file, already checked to be safe. */
export interface Source {
  /** The name of the file or folder that the person gave. */
  name: string;
  /** By name. Without the litter of operating systems, such as `__MACOSX` and `.DS_Store`. */
  files: readonly SourceFile[];
  /** Links and the like in a folder, which are never followed. In an archive they are refused. */
  passedOver: readonly { name: string; reason: string }[];
  close(): Promise<void>;
}
