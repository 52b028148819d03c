// Loaded into a command, which it kills at the moment DIE_AT. An odd moment is inside a
// transaction, when its work is done, and the next even one is just after that has committed.
import { Store } from '#dist/store/store.js';

let left = Number(process.env.DIE_AT);

function passMoment(result) {
  if (--left === 0) {
    process.kill(process.pid, 'SIGKILL');
  }
  return result;
}

const { writeContext } = Store.prototype;
Store.prototype.writeContext = function (binding, work) {
  return writeContext
    .call(this, binding, (records) => work(records).then(passMoment))
    .then(passMoment);
};

// In place of the command's bundle, which has a `Store` of its own.
const { run } = await import('#dist/cli/run.js');
process.exit(await run(process.argv.slice(2)));
