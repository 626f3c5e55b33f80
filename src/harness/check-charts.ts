import { quoted } from "../agent/notices";
import { codeOf, messageOf } from "../base/failure";
import { isChartPath } from "../charts/chart";
import type { FileChanges } from "../workspace/files";
import type { Snapshot } from "../workspace/snapshot";

const MAX_CHECKED = 10;

/** Draws the charts that a call wrote, so that the model hears of a broken one before the user sees it. */
export async function checkCharts(
  changes: FileChanges,
  before: Snapshot,
  signal: AbortSignal,
): Promise<string[]> {
  const paths = Object.keys(changes).filter((path) => isChartPath(path) && changes[path] !== null);
  // Changes that cannot be made are reported when they are logged.
  const files = paths.length > 0 && (await before.with(changes).catch(() => undefined));
  if (!files) return [];
  const notes: string[] = [];
  for (const path of paths.slice(0, MAX_CHECKED)) {
    try {
      const { drawChart } = await import("../charts/draw-chart");
      const { warnings } = await drawChart(files, path, signal);
      const but = warnings.length > 0 ? ` Warnings: ${warnings.join(" ")}` : "";
      notes.push(`[The chart ${quoted(path)} is drawn for the user.${but}]`);
    } catch (error) {
      const verdict = ["bad_chart", "not_text"].includes(codeOf(error))
        ? "is invalid"
        : "was not checked";
      notes.push(`[The chart ${quoted(path)} ${verdict}. ${messageOf(error)}]`);
    }
  }
  return notes;
}
