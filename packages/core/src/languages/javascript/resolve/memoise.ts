export function memoise<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined && !known.has(key)) known.set(key, (value = compute(key)));
    return value as Value;
  };
}

export function once<Value>(compute: () => Value): () => Value {
  const computed = memoise<void, Value>(compute);
  return () => computed();
}
