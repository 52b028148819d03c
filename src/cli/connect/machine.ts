import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';

/** All that decides where a client keeps its files. */
export interface Machine {
  platform: NodeJS.Platform;
  home: string;
  env: Record<string, string | undefined>;
  exists(path: string): boolean;
  read(path: string): string;
}

export function thisMachine(): Machine {
  return {
    platform: process.platform,
    home: homedir(),
    env: process.env,
    exists: existsSync,
    read: (path) => readFileSync(path, 'utf8'),
  };
}

export function pathOn({ platform }: Machine, ...parts: string[]): string {
  return (platform === 'win32' ? win32 : posix).join(...parts);
}

export function inHome(machine: Machine, ...parts: string[]): string {
  return pathOn(machine, machine.home, ...parts);
}

/** The folder that a variable names, or else this one in the home folder. */
export function folderFrom(machine: Machine, variable: string, ...usual: string[]): string {
  return machine.env[variable]?.trim() || inHome(machine, ...usual);
}

/** Where Electron apps keep their settings. */
export function appSettings(machine: Machine): string {
  switch (machine.platform) {
    case 'darwin':
      return inHome(machine, 'Library', 'Application Support');
    case 'win32':
      return folderFrom(machine, 'APPDATA', 'AppData', 'Roaming');
    default:
      return folderFrom(machine, 'XDG_CONFIG_HOME', '.config');
  }
}
