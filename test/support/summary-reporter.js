import { pcpSchemasFolder } from './parts.js';

/** Ends the run with one plain line, and with HOLDALL_TEST_ALL fails it if anything was skipped. */
export default class SummaryReporter {
  onTestRunEnd(modules) {
    const states = modules
      .flatMap((module) => [...module.children.allTests()])
      .map((test) => test.result().state);
    const count = (state) => states.filter((other) => other === state).length;

    console.log(
      `${count('passed')} passed, ${count('failed')} failed, ${count('skipped')} skipped`,
    );
    if (process.env.HOLDALL_TEST_ALL && pcpSchemasFolder && count('skipped') > 0) {
      process.exitCode = 1;
    }
  }
}
