import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tempFolder } from '../support/places.js';

it.for(['false', 'true'])('refuses a global install from git, with install-links %s', (links) => {
  // A copy, so that a failure here installs nothing into this checkout.
  const clone = tempFolder();
  for (const file of ['scripts/setup.js', 'package.json', 'package-lock.json']) {
    cpSync(new URL(`../../${file}`, import.meta.url), join(clone, file));
  }
  const env = {
    _PACOTE_NO_PREPARE_: 'git+file:///holdall',
    npm_config_global: 'true',
    npm_config_install_links: links,
  };

  const { status, stderr } = spawnSync(process.execPath, ['scripts/setup.js'], { cwd: clone, env });

  expect([status, String(stderr)]).toEqual([
    1,
    expect.stringMatching(/^To install .* npm pack URL/),
  ]);
});
