export function toUnitLength(vector: Float64Array | readonly number[]): Float32Array {
  const length = Math.hypot(...vector);
  if (!Number.isFinite(length) || length === 0) {
    throw new Error('The model gave a vector without a direction.');
  }
  return Float32Array.from(vector, (value) => value / length);
}
