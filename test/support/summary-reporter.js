import { pcpSchemasFolder } from './parts.js';

/** Ends the run with one plain line, and with HOLDALL_TEST_ALL fails it if anything was skipped. */
export default class SummaryReporter {
  onTestRunEnd(modules) {
    const tests = modules.flatMap((module) => [...module.children.allTests()]);
    const [passed, failed, skipped] = ['passed', 'failed', 'skipped'].map((state) =>
      tests.filter((test) => test.result().state === state),
    );

    console.log(`${passed.length} passed, ${failed.length} failed, ${skipped.length} skipped`);
    if (process.env.HOLDALL_TEST_ALL && pcpSchemasFolder && skipped.length > 0) {
      const names = skipped.map((test) => test.fullName).join('\n');
      console.error(`FAILED: HOLDALL_TEST_ALL is set, but these were skipped:\n${names}`);
      process.exitCode = 1;
    }
  }
}
