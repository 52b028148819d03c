// A person with a fresh home folder and one assistant, whose model is scripted.
import { expect } from 'vitest';
import { runCommand, spawnCommand } from '../support/command.js';
import { tempFolder } from '../support/places.js';
import { startScriptedModel } from './scripted-model.js';

const AUTHORIZATION_URL = /http:\/\/[\d.:]+\/oauth\/authorize\?[\w%=&+.:~*-]+(?=[^\w%=&+.:~*-])/;

export async function newUser(assistant, calls) {
  const home = tempFolder();
  const model = await startScriptedModel(assistant.api, calls);
  // Nothing else is inherited, so no real account or config is touched.
  const env = { PATH: process.env.PATH, HOME: home, ...assistant.prepare(home, model.url) };
  const options = { program: [process.execPath, assistant.command], env, cwd: home };

  async function run(args) {
    const { code, stdout, stderr } = await runCommand({}, args, options);
    expect(code, stdout + stderr).toBe(0);
  }

  /** `consent` stands for the browser: it is given a URL, and gives the one that it ends at. */
  async function signIn(consent) {
    // `script` gives it the terminal that it asks for.
    const line = ['"$NODE" "$ASSISTANT"', ...assistant.signIn].join(' ');
    const { printed, ended } = spawnCommand({}, [line, '/dev/null'], {
      program: ['script', '-qec'],
      env: { ...env, NODE: process.execPath, ASSISTANT: assistant.command },
      cwd: home,
    });
    const [url] = await printed(AUTHORIZATION_URL);
    // Holdall would look such a client up on the internet.
    expect(new URL(url).searchParams.get('client_id')).not.toMatch(/^https:/);
    await fetch(await consent(url));
    const { code, stdout, stderr } = await ended;
    expect(code, stdout + stderr).toBe(0);
  }

  return { home, env, model, run, signIn, chat: () => run(assistant.chat('Remember this.')) };
}
