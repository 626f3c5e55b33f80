import type { Snapshot } from "./snapshot";

/** `path`, or else "name (2).ext" and so on. */
export async function unusedPath(snapshot: Pick<Snapshot, "has">, path: string): Promise<string> {
  for (let copy = 1; ; copy++) {
    const candidate = copy === 1 ? path : path.replace(/(?<=[^/])(\.[^./]+)?$/, ` (${copy})$&`);
    if (!(await snapshot.has(candidate))) return candidate;
  }
}
