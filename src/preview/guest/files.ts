import { locate } from "../addresses";
import { report } from "./console";
import { launch, listen, tell } from "./owner";
import { awaited } from "./settle";

const { files } = launch.app;
const waiting: ((url?: string) => void)[] = [];

listen((message) => message.type === "file" && waiting[message.id]?.(message.url));

/** An address that loads, or undefined if the file is missing. Most are known at once. */
export function urlFor(reference: string): string | Promise<string | undefined> {
  const target = locate(reference, launch.page);
  if (target.type === "web") report("blocked", target.url);
  if (target.type !== "file") return reference;
  const { paths, hash } = target;
  const known = paths.find((path) => Object.hasOwn(files, path));
  if (known) return files[known] + hash;

  const { stack } = new Error();
  const answer = new Promise<string | undefined>((resolve) => {
    if (launch.frame) tell({ type: "file", id: waiting.push(resolve) - 1, paths });
    else resolve(undefined);
  });
  return awaited(reference, answer).then((url) => {
    if (url) files[paths[0]] = url;
    else report("missing", paths[0], stack);
    return url && url + hash;
  });
}
