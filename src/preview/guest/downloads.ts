// A frame may not save files, so it hands them to its owner, who decides.
import { locate } from "../addresses";
import { report } from "./console";
import { urlFor } from "./files";
import { launch, tell } from "./owner";
import { awaited } from "./settle";

const { fetch } = window;

export async function offerDownload(reference: string, given: string): Promise<void> {
  const target = locate(reference, launch.page);
  if (target.type === "web") return report("blocked", target.url);
  const own = target.type === "file" && target.paths[0].split("/").at(-1);
  const name = (given || own || "download").slice(-200);
  const { stack } = new Error();
  try {
    // With no wait before it, since a page revokes a blob's address right after the click.
    const url = target.type === "file" ? await urlFor(reference) : reference;
    if (url === undefined) return;
    if (!/^(blob|data):/i.test(url)) throw new TypeError();
    const reading = fetch(url).then((response) => response.blob());
    tell({ type: "download", name, blob: await awaited(name, reading) });
  } catch {
    const advice =
      "Its link needs a workspace file, a data: address or a blob that is not revoked.";
    report("error", `${name} could not be downloaded. ${advice}`, stack);
  }
}
