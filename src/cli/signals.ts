const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Resolves at the first signal to stop. A second one ends the process at once. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    function stop(): void {
      for (const signal of SIGNALS) {
        process.off(signal, stop);
      }
      resolve();
    }
    for (const signal of SIGNALS) {
      process.on(signal, stop);
    }
  });
}
