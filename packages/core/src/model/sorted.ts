/** How many items of an ascending list are less than `limit`. That is also the index of the first one that is not. */
export function countBelow<Item extends number | string>(sorted: readonly Item[], limit: Item): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    const item = sorted[middle];
    if (item !== undefined && item < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
