/** A direction at one byte a number, which is a quarter of the model's output to store and scan. */
export interface Vector {
  values: Int8Array;
  length: number;
}

export function quantise(exact: Float32Array): Vector {
  const scale = 127 / Math.max(...exact.map(Math.abs));
  return vectorOf(Int8Array.from(exact, (value) => Math.round(value * scale)));
}

export function vectorOf(values: Int8Array): Vector {
  return { values, length: Math.sqrt(dot(values, values)) };
}

export function cosine(a: Vector, b: Vector): number {
  return dot(a.values, b.values) / (a.length * b.length);
}

function dot(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] as number) * (b[index] as number);
  return sum;
}
