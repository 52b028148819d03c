/** Three significant digits, which is more than any of these measurements has. */
function shown(cell) {
  return typeof cell === 'number' ? Number(cell.toPrecision(3)).toLocaleString('en') : cell;
}

/** One line of a Markdown table, for a benchmark that prints its rows as it gets them. */
export function printRow(cells) {
  console.log(`| ${cells.join(' | ')} |`);
}

export function printHeader(names) {
  printRow(names);
  printRow(names.map(() => '---'));
}

/** The first row is the header. */
export function printTable([header, ...rows]) {
  console.log();
  printHeader(header.map(shown));
  for (const cells of rows) {
    printRow(cells.map(shown));
  }
}
