/** A value that is spelt out, as against `$TOKEN`, `<your key>` or `process.env.KEY`. */
const LITERAL = String.raw`["']?(?![$<{%(*]|process\.env|os\.environ)`;

// A match hides the page from most assistants, so each shape must be unlikely in ordinary prose.
const CREDENTIAL_SHAPES = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY/,
  /\b(?:AKIA|ASIA)[0-9A-Z]{16}\b/,
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|xox[abprs]-|AIza|[sr]k_live_)(?=[\w-]{0,60}\d)[\w-]{24}/,
  /\bsk-(?=[\w-]{0,60}\d)[\w-]{24}/,
  /\bholdall_[a-z]{1,20}_[\w-]{43}/,
  /\bAGE-SECRET-KEY-1[0-9A-Z]{20}/,
  /\beyJ[\w-]{10,400}\.eyJ[\w-]{10}/,
  new RegExp(String.raw`://[^\s/:@]{1,64}:${LITERAL}[^\s/@]{4,128}@`),
  new RegExp(
    String.raw`(?:(?<!PRIMARY|FOREIGN|SORT|PARTITION|CACHE|STORAGE|PUBLIC)_KEY|SECRET|TOKEN|PASSWORD|PASSPHRASE) ?= ?${LITERAL}[^\s"']{8}`,
  ),
  new RegExp(
    '(?:password|passwd|(?:api|secret)[ _-]?key|(?:access|auth)[ _-]?token|client_secret)' +
      String.raw`["']? ?[:=] ?${LITERAL}(?=[^\s"']{0,60}\d)[^\s"']{6}`,
    'i',
  ),
  /\bBearer (?=[\w.~+/-]{0,60}\d)[\w.~+/-]{24}/,
];

export function holdsCredential(text: string): boolean {
  return CREDENTIAL_SHAPES.some((shape) => shape.test(text));
}
