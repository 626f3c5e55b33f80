import { isChartPath } from "../../charts/chart";
import { isDocumentPath } from "../../documents/formats";
import { isBinaryTablePath, isTablePath } from "../../tables/formats";
import { isImagePath } from "../../workspace/images";
import { extensionOf } from "../format";

export type Kind = "table" | "document" | "chart" | "picture" | "svg" | "markdown" | "app";

const BY_EXTENSION = new Map<string, Kind>([
  ["svg", "svg"],
  ["md", "markdown"],
  ["markdown", "markdown"],
  ["html", "app"],
  ["htm", "app"],
  ["jsx", "app"],
  ["tsx", "app"],
]);

/** How a file can be shown, other than as its source. */
export function kindOf(path: string): Kind | undefined {
  if (isChartPath(path)) return "chart";
  if (isTablePath(path)) return "table";
  if (isDocumentPath(path)) return "document";
  return isImagePath(path) ? "picture" : BY_EXTENSION.get(extensionOf(path));
}

export const hasSource = (path: string): boolean =>
  !isImagePath(path) && !isBinaryTablePath(path) && !isDocumentPath(path);
