export const code = (text) => `\`${text}\``;

/** Help text as Markdown that shows it unchanged. What it has in backticks stays code. */
export function prose(text) {
  return text.replace(/`[^`]*`|[<*[\\]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

export function sentence(text) {
  return `${prose(text[0].toUpperCase() + text.slice(1))}.`;
}

export const nested = (lines) => lines.map((line) => `  ${line}`);

export const linksTo = (headings) => headings.map((name) => `[${name}](#${name})`).join(',\n');
