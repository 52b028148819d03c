// Runs one command line after another for terminal.js, each as if in a process of its own.
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import { Readable } from 'node:stream';

let output = '';
let usedNetwork = false;

function capture(text, done) {
  output += text;
  done?.();
  return true;
}

/** An example names hosts and ports that are not ours. */
function refuse() {
  usedNetwork = true;
  output += 'It used the network. List it in test/docs/not-run.js.\n';
  throw new Error('There is no network here.');
}

process.stdout.write = capture;
process.stderr.write = capture;
net.Socket.prototype.connect = refuse;
net.Server.prototype.listen = refuse;
dns.lookup = refuse;
dns.promises.lookup = refuse;
syncBuiltinESMExports();

const loading = import('#dist/cli/run.js');

process.on('message', async ({ args, env, input, folder }) => {
  output = '';
  usedNetwork = false;
  for (const name of Object.keys(process.env)) {
    delete process.env[name];
  }
  Object.assign(process.env, env);
  process.chdir(folder);
  const stdin = Readable.from([Buffer.from(input)]);
  Object.defineProperty(process, 'stdin', { value: stdin, configurable: true });

  const code = await (await loading).run(args);
  process.send({ code: usedNetwork ? 1 : code, output });
});
