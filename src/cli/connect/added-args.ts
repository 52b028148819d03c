import type { Table } from './config-format.ts';

const OUR_OPTIONS = ['--client', '--context'];

/** `ours`, with the options that were added to the `old` entry for Node and for Holdall. */
export function withAddedArgs(ours: string[], old: Table | undefined): unknown[] {
  const args: unknown[] = Array.isArray(old?.args) ? old.args : [];
  const script = args.findIndex((arg) => /(^|[\\/])main\.js$/.test(String(arg)));
  const subcommand = args.indexOf('stdio');
  // Those of another launcher, such as npx, would mean nothing to Node.
  const isNode = /(^|[\\/])node[^\\/]*$/i.test(String(old?.command));
  const forNode = isNode && script > 0 ? args.slice(0, script) : [];

  const rest = [
    ...(script >= 0 ? args.slice(script + 1, subcommand) : []),
    ...args.slice(subcommand + 1),
  ];
  const isOurOption = (arg: unknown) => OUR_OPTIONS.includes(String(arg));
  const forHoldall = rest.filter((arg, at) => !isOurOption(arg) && !isOurOption(rest[at - 1]));
  return [...forNode, ...ours, ...forHoldall];
}
