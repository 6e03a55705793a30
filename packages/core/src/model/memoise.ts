export function memoise<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined && !known.has(key)) known.set(key, (value = compute(key)));
    return value as Value;
  };
}

export function once<Value>(compute: () => Value): () => Value {
  let known: { value: Value } | undefined;
  return () => (known ??= { value: compute() }).value;
}

/** Arguments that are equal as JSON share an answer. */
export function memoiseByValue<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const fromText = memoise((text: string) => compute(JSON.parse(text) as Key));
  return (key) => fromText(JSON.stringify(key));
}
