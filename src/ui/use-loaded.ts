import { useEffect, useState } from "react";
import { problemOf } from "./problem";

/** Runs `load` whenever it changes. The last result stays until the next arrives. */
export function useLoaded<Value>(load: () => Promise<Value>): { value?: Value; error?: string } {
  const [loaded, setLoaded] = useState<{ value?: Value; error?: string }>({});
  useEffect(() => {
    let current = true;
    load().then(
      (value) => current && setLoaded({ value }),
      (error: unknown) => current && setLoaded({ error: problemOf(error) }),
    );
    return () => {
      current = false;
    };
  }, [load]);
  return loaded;
}
