/** Every number that was chosen by measuring. docs/recall.md says what each is worth. */
export const WEIGHTS = {
  /** The share of keywords in a score. Meaning has the rest. */
  keywords: 0.4,

  /** What a term counts from two turns before its own to two after. Powers of two sum exactly. */
  nearbyTerms: [0.125, 0.25, 1, 0.5, 0.25],
  /** The share of a turn's keyword score that comes from its conversation as a whole. */
  conversationKeywords: 0.25,
  /** The share of a turn's meaning that comes from the best turn of its conversation. */
  conversationMeaning: 0.5,

  /** Factors for a turn. None is above 1, so that a passing remark does not outrank a note. */
  otherSpeaker: 0.7,
  notAboutSpeaker: 0.9,
  notOpening: 0.9,

  /** Factors for a page that is not from the date in the query. */
  nearDate: 0.8,
  otherDate: 0.5,
};
