import { Failure } from "../base/failure";
import { MEGABYTE } from "../workspace/files";
import { imageType } from "../workspace/images";
import type * as page from "./image-url";

/** As base64, it is just under the 5 MB that the strictest provider takes. */
const MAX_BYTES = 3.5 * MEGABYTE;

/** Node has no canvas to scale or convert with, so the file is sent as it is. */
export const imageUrl: typeof page.imageUrl = async (bytes) => {
  const type = imageType(bytes);
  if (!type)
    throw new Failure("bad_picture", "it is damaged, or of a kind that Node cannot convert");
  if (bytes.length > MAX_BYTES)
    throw new Failure(
      "bad_picture",
      `it is over ${MAX_BYTES / MEGABYTE} MB, and Node cannot scale it down`,
    );
  return `data:${type};base64,${Buffer.from(bytes).toString("base64")}`;
};
