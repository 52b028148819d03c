/** Three significant digits, which is more than any of these measurements has. */
function shown(cell) {
  return typeof cell === 'number' ? Number(cell.toPrecision(3)).toLocaleString('en') : cell;
}

/** As Markdown. The first row is the header. */
export function printTable([header, ...rows]) {
  console.log();
  for (const cells of [header, header.map(() => '---'), ...rows]) {
    console.log(`| ${cells.map(shown).join(' | ')} |`);
  }
}
