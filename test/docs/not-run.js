/** Commands of the docs that are parsed, and not run. */
export const NOT_RUN = [
  { pattern: /^(sudo|docker) /, reason: 'It needs root or Docker.' },
  { pattern: /holdall serve/, reason: 'It takes a fixed port, and runs until it is stopped.' },
  { pattern: /holdall doctor/, reason: 'It calls port 7420, where a real server may be.' },
  { pattern: /holdall conformance/, reason: 'It needs a running server.' },
  { pattern: /holdall sync .*--watch/, reason: 'It runs until it is stopped.' },
  { pattern: /holdall migrate-to/, reason: 'It needs a database on another host.' },
  { pattern: /holdall consolidate run$/, reason: 'It needs a language model.' },
  { pattern: /holdall connection \w+ tasks/, reason: 'It needs another host and a browser.' },
  { pattern: /holdall connection \w+ files/, reason: 'It downloads a server with npx.' },
  { pattern: /holdall (context provider|member link)/, reason: 'It needs an identity provider.' },
];
