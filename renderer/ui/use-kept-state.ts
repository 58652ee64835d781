import { useCallback, useState } from 'react';

const kept = new Map<string, unknown>();

/** State that is there again when a component with the same key comes back, so that a look elsewhere loses no typing. */
export function useKeptState<Value>(
  key: string | undefined,
  initial: () => Value,
): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => (key && kept.has(key) ? (kept.get(key) as Value) : initial()));
  return [
    value,
    useCallback(
      (next: Value) => {
        if (key) kept.set(key, next);
        setValue(next);
      },
      [key],
    ),
  ];
}
