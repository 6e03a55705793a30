/** The seeds of a range such as `100-600`, or of several with commas between them. */
export function seedsIn(range: string): number[] {
  if (range.includes(',')) return range.split(',').flatMap(seedsIn);
  const [first, last = first] = range.split('-').map(Number);
  if (!Number.isInteger(first) || !(last >= first))
    throw new Error(`${range} is not a range such as 100-600.`);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}
