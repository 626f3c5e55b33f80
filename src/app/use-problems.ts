import { useCallback, useEffect, useState } from "react";
import { openId } from "./route";

/** Without `conversation`, it is about the one that is open now, or the first screen. */
export type OnProblem = (message: string | undefined, conversation?: string) => void;

/** A problem shows in its own conversation, until the user leaves. One that comes later waits there. */
export function useProblems(id = ""): [string | undefined, OnProblem] {
  const [problems, setProblems] = useState<ReadonlyMap<string, string | undefined>>(new Map());
  const report = useCallback<OnProblem>(
    (message, about = openId() ?? "") =>
      setProblems((all) => (all.get(about) === message ? all : new Map(all).set(about, message))),
    [],
  );
  useEffect(() => () => report(undefined, id), [report, id]);
  return [problems.get(id), report];
}
