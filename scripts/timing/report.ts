// How the benchmark sums up and prints its figures.

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function row(name: string, value: number | string, unit: string): void {
  const figure = typeof value === "number" ? Math.round(value).toLocaleString("en") : value;
  console.log(`${name.padEnd(40)}${figure.padStart(9)} ${unit}`);
}
