import { isChartPath } from "../../charts/chart";
import { isTablePath, isWorkbookPath } from "../../tables/formats";
import { isImagePath } from "../../workspace/images";
import { extensionOf } from "../format";

export type Kind = "table" | "chart" | "picture" | "svg" | "markdown" | "app";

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
  return isImagePath(path) ? "picture" : BY_EXTENSION.get(extensionOf(path));
}

export const hasSource = (path: string): boolean => !isImagePath(path) && !isWorkbookPath(path);
