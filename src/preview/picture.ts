// The frame draws its own picture, so that is no more to be trusted than the page.
import { loadFailure, messageOf } from "../base/failure";
import { MEGABYTE } from "../workspace/files";
import { imageType } from "../workspace/images";
import { LIMITS } from "./app";
import { scriptUrl } from "./data-url";
import { pictured } from "./messages";
import type { Preview } from "./preview";

const MAX_BYTES = 10 * MEGABYTE;

const HOW =
  "It is redrawn from the page's elements, not a screenshot: form controls, scrollbars, blur, WebGL, video and frames may differ or be blank, and text may wrap differently.";

export interface Picture {
  bytes?: Uint8Array<ArrayBuffer>;
  /** For the model. */
  note: string;
}

export async function pictureOf(preview: Preview): Promise<Picture> {
  try {
    const { default: source } = await import("./guest/picture.ts?preview").catch((cause) => {
      throw loadFailure(cause);
    });
    const reply = await preview.ask({ type: "picture", library: await scriptUrl(source) });
    if (typeof reply === "string") throw new Error(reply.slice(0, 200));
    const { png, top, whole, isWider } = pictured.safeParse(reply).data ?? unreadable();
    if (png.size > MAX_BYTES) unreadable();
    const bytes = new Uint8Array(await png.arrayBuffer());
    const height = heightOf(bytes);
    const part =
      height < whole ? ` It shows pixels ${top} to ${top + height} of ${whole} down.` : "";
    const cut = isWider ? " The page is wider than the window, and is cut at the side." : "";
    return { bytes, note: `A picture comes with the next message.${part}${cut} ${HOW}` };
  } catch (error) {
    return { note: `No picture could be made. ${messageOf(error)}` };
  }
}

/** Read from the header, since a small PNG can decode to gigabytes. */
function heightOf(bytes: Uint8Array<ArrayBuffer>): number {
  if (bytes.length < 24 || imageType(bytes) !== "image/png") unreadable();
  const header = new DataView(bytes.buffer);
  const [width, height] = [header.getUint32(16), header.getUint32(20)];
  return Math.max(width, height) > LIMITS.pictureSide ? unreadable() : height;
}

function unreadable(): never {
  throw new Error("The page gave none that could be read.");
}
