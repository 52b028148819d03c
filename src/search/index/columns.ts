/** Reads a cell that is known to exist. */
export function cell(column: Float64Array, row: number): number {
  return column[row] as number;
}

/** As `cell`. Each takes one kind of array, or V8 would make every read several times slower. */
export function uint(column: Uint32Array, row: number): number {
  return column[row] as number;
}

/** Numeric columns that grow a row at a time. */
export class Table<Name extends string> {
  readonly #columns: [Name, number[]][];
  length = 0;

  constructor(names: readonly Name[]) {
    this.#columns = names.map((name) => [name, []]);
  }

  add(cellOf: (name: Name) => number | undefined): number {
    for (const [name, cells] of this.#columns) {
      cells.push(cellOf(name) ?? 0);
    }
    return this.length++;
  }

  /** Equal columns become one array, as half of them do. So copy one before you change it. */
  finish(distinct: Float64Array[]): Record<Name, Float64Array> {
    const columns = this.#columns.map(([name, cells]) => {
      let column = distinct.find(
        (other) => other.length === cells.length && cells.every((one, row) => one === other[row]),
      );
      if (!column) {
        column = new Float64Array(cells);
        distinct.push(column);
      }
      return [name, column];
    });
    return Object.fromEntries(columns);
  }
}
