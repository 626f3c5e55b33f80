// A chart or an SVG is text to edit, and also a picture to judge.
import { messageOf } from "../base/failure";
import { IN_PAGE } from "../base/platform";
import { isChartPath } from "../charts/chart";
import { MEGABYTE } from "../workspace/files";
import { filePath } from "../workspace/paths";
import type { ToolContext, ToolResult } from "./tool";

const MAX_SIDE = 1400;
/** It is drawn on the page's thread. */
const MAX_SVG_BYTES = MEGABYTE;

export const canBeDrawn = (path: string): boolean =>
  IN_PAGE && (isChartPath(path) || /\.svg$/i.test(path));

/** Adds the file's picture, or why there is none, to what `read` gives. */
export async function withPicture(
  path: string,
  context: ToolContext,
  read: (maxLength: number) => string,
): Promise<ToolResult> {
  const { note, drawn } = await draw(path, context).then(
    (bytes) => ({
      note: "Its picture comes with the next message.",
      drawn: { name: filePath(path), bytes },
    }),
    (error: unknown) => ({
      note: `It cannot be drawn. ${messageOf(error).slice(0, 300)}`,
      drawn: undefined,
    }),
  );
  return { output: `${read(context.maxOutputLength - note.length)}\n[${note}]`, drawn };
}

async function draw(path: string, context: ToolContext): Promise<Uint8Array<ArrayBuffer>> {
  const { files, readText, signal } = context;
  const { svgToPng, withNamespace } = await import("../base/svg");
  if (isChartPath(path)) {
    const { drawChart } = await import("../charts/draw-chart");
    const { onPaper } = await import("../charts/paper");
    return svgToPng(onPaper(await drawChart(files, filePath(path), signal)), 2, MAX_SIDE);
  }
  const svg = await readText(path);
  if (svg.length > MAX_SVG_BYTES) throw new Error("It is over 1 MB.");
  return svgToPng(withNamespace(svg), 4, MAX_SIDE).catch(() => {
    throw new Error("It is not well-formed SVG.");
  });
}
