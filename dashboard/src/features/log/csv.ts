/** A spreadsheet runs a cell that starts with one of these, also after spaces or in full width. */
const FORMULA = /^[\s\p{C}]*[=+\-@＝＋－＠]|^[\t\r\n]/u;
/** Where the list separator is a semicolon or a tab, a spreadsheet may start a new cell there. */
const INNER_FORMULA = /(?<=[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/gu;

function cell(text: string): string {
  const inert = (FORMULA.test(text) ? "'" : '') + text.replace(INNER_FORMULA, "'");
  return `"${inert.replaceAll('"', '""')}"`;
}

/** With a byte-order mark, or Excel would not read it as UTF-8. */
export function toCsv(rows: readonly (readonly string[])[]): string {
  return `\uFEFF${rows.map((row) => `${row.map(cell).join(',')}\r\n`).join('')}`;
}
