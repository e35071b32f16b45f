/** Keeps the result for the latest key. A failure is not kept, so the next call tries again. */
export function rememberLast<T>(): (key: readonly unknown[], compute: () => Promise<T>) => Promise<T> {
  let last: { key: readonly unknown[]; result: Promise<T> } | undefined;
  return (key, compute) => {
    if (last?.key.length === key.length && last.key.every((part, index) => part === key[index])) return last.result;
    const entry = { key, result: compute() };
    last = entry;
    entry.result.catch(() => {
      if (last === entry) last = undefined;
    });
    return entry.result;
  };
}
