import { execFile } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { startEnrolled } from '../oauth/flow.js';
import { pythonPath } from '../support/parts.js';
import { allow, expectCompleted, PAGE, SEARCH } from './journey.js';

const SCRIPT = fileURLToPath(new URL('python_client.py', import.meta.url));

test.skipIf(!pythonPath)('the Python SDK signs in, writes and finds', async () => {
  const holdall = await startEnrolled();
  const args = [SCRIPT, holdall.url, JSON.stringify(PAGE), JSON.stringify(SEARCH)];
  const { promise: ended, child } = run(args);
  onTestFinished(() => child.kill());

  let found;
  for await (const line of createInterface(child.stdout)) {
    const message = JSON.parse(line);
    if (message.open) {
      // The SDK hands out an address of its own, which leads on to ours.
      const { headers } = await fetch(message.open, { redirect: 'manual' });
      await fetch(await allow(holdall, headers.get('location')));
    }
    found ??= message.found;
  }
  expect(await ended).toBeNull();
  await expectCompleted(holdall, found);
});

function run(args) {
  let child;
  const promise = new Promise((resolve) => {
    child = execFile(pythonPath, args, { env: { ...process.env, NO_PROXY: '*' } }, resolve);
  });
  return { promise, child };
}
