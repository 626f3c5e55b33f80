import type { Change } from "../../file-tree";
import { MAX_PICTURES } from "../protocol";

/** matplotlib names itself at the start of each PNG that it saves. */
const MARK = /^.PNG.*tEXtSoftware\0Matplotlib/s;
const HEAD_BYTES = 200;

/** Of the files that a run wrote, those that it `shown` and the figures that it saved itself. */
export function picturesAmong(changes: Change[], shown: string[]): string[] {
  const isFigure = ([path, content]: Change): boolean =>
    content instanceof Uint8Array &&
    (shown.includes(path) || MARK.test(String.fromCharCode(...content.subarray(0, HEAD_BYTES))));
  return changes
    .filter(isFigure)
    .map(([path]) => path)
    .slice(0, MAX_PICTURES);
}
