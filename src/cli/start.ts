import { reserveStdout } from './stdout.ts';

// Before any dependency is loaded, since some print as they load.
reserveStdout();

void import('./run.ts').then(async ({ run }) => {
  // Outright, so that nothing a dependency left open can keep the process alive.
  process.exit(await run(process.argv.slice(2)));
});
