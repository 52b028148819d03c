export function toUnitLength(vector: ArrayLike<number>): Float32Array {
  const values = new Float64Array(vector);
  let squares = 0;
  for (const value of values) {
    squares += value * value;
  }
  const length = Math.sqrt(squares);
  if (!Number.isFinite(length) || length === 0) {
    throw new Error('The model gave a vector without a direction.');
  }
  const unit = new Float32Array(values.length);
  for (let index = 0; index < values.length; index++) {
    unit[index] = (values[index] as number) / length;
  }
  return unit;
}
