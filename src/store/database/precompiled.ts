import type { Compilable, CompiledQuery } from 'kysely';
import type { Sql } from './database.ts';

/** Stands for a value while a query is compiled. */
class Slot {
  constructor(readonly read: (values: Record<string, unknown>) => unknown) {}
}

/**
 * For the queries of every request, where building the SQL costs more than running it. `build`
 * runs once for each shape of its values: it may branch on a boolean, on `undefined` and on an
 * array's length, and must pass every other value on to the query untouched.
 */
export function precompiled<Values extends object, Row>(
  build: (sql: Sql, values: Values) => Compilable<Row>,
): (sql: Sql, values: Values) => Promise<Row[]> {
  const shapesByDatabase = new WeakMap<object, Map<string, CompiledQuery<Row>>>();

  function compile(sql: Sql, values: Values): CompiledQuery<Row> {
    // The adapter is the one object that a database shares with its transactions.
    const { adapter } = sql.getExecutor();
    const shapes = shapesByDatabase.get(adapter) ?? new Map();
    const shape = shapeOf(values);
    if (!shapes.has(shape)) {
      shapesByDatabase.set(adapter, shapes.set(shape, build(sql, slotsFor(values)).compile()));
    }
    return shapes.get(shape);
  }

  return async (sql, values) => {
    const query = compile(sql, values);
    const parameters = query.parameters.map((parameter) =>
      parameter instanceof Slot ? parameter.read(values as Record<string, unknown>) : parameter,
    );
    return (await sql.executeQuery<Row>({ ...query, parameters })).rows;
  };
}

function isShape(value: unknown): boolean {
  return value === undefined || typeof value === 'boolean';
}

function shapeOf<Values extends object>(values: Values): string {
  let shape = '';
  for (const name in values) {
    const value = values[name];
    shape += Array.isArray(value)
      ? `${name}[${value.length}]`
      : `${name}(${isShape(value) ? value : ''})`;
  }
  return shape;
}

function slotsFor<Values extends object>(values: Values): Values {
  const slots = Object.entries(values).map(([name, value]) => {
    if (Array.isArray(value)) {
      return [name, value.map((_, index) => new Slot((all) => (all[name] as unknown[])[index]))];
    }
    return [name, isShape(value) ? value : new Slot((all) => all[name])];
  });
  return Object.fromEntries(slots);
}
