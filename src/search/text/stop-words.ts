/** Left out of a query that has other words. They are indexed, so "The Who" is still found. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about am an and any are as at be been but by could d did do does for from had has have he her
  him his how i if in into is it its ll m me my of on or our re she should so t than that the their
  them then there these they this those to ve was we were what when where which who whom whose why
  with would you your`.split(/\s+/),
);
