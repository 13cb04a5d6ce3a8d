/** A function that calls `make` once for each key. The iterations of a loop often share their steps. */
export function once<A, V>(
  make: (argument: A) => V,
  keyOf: (argument: A) => unknown = (argument) => argument,
): (argument: A) => V {
  const made = new Map<unknown, V>();
  return (argument) => {
    const key = keyOf(argument);
    if (!made.has(key)) made.set(key, make(argument));
    return made.get(key) as V;
  };
}
