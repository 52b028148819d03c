export function quantile(times, share) {
  const sorted = times.toSorted((a, b) => a - b);
  return sorted[Math.floor(times.length * share)] ?? sorted.at(-1);
}
