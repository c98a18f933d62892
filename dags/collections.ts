/** Keeps the order of the keys and of the items. Node 20 has no `Map.groupBy`. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export function sumBy<Item>(items: readonly Item[], valueOf: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + valueOf(item), 0);
}

/** Each value with how often it occurs, in the order of their first occurrences. */
export function occurrences<Value>(values: Iterable<Value>): [value: Value, count: number][] {
  return [...groupBy(values, (value) => value)].map(([value, { length }]) => [value, length]);
}
