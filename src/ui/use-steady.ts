import { useCallback, useRef } from "react";

/** Always the same function, which calls the latest `act`. A memoized row is not drawn again for it. */
export function useSteady<Args extends unknown[]>(
  act: (...args: Args) => void,
): (...args: Args) => void {
  const latest = useRef(act);
  latest.current = act;
  return useCallback((...args) => latest.current(...args), []);
}
