import { quoted } from "../../agent/notices";
import { codeOf, messageOf } from "../../base/failure";
import { isChartPath } from "../../charts/chart";
import type { Extension } from "../../conversation/extension";
import { isTablePath } from "../../tables/formats";
import type { FileChanges } from "../../workspace/files";
import type { Snapshot } from "../../workspace/snapshot";

const MAX_CHECKED = 10;

const mayBeData = (path: string): boolean => isTablePath(path) || /\.(\w*json|txt)$/i.test(path);

export const charts: Extension = { afterChange: checkCharts };

/** Draws the charts that a call changed, so that the model hears of a broken one before the user sees it. */
async function checkCharts(
  changes: FileChanges,
  before: Snapshot,
  signal: AbortSignal,
): Promise<string[]> {
  const changed = Object.keys(changes).filter(mayBeData);
  const written = changed.filter((path) => isChartPath(path) && changes[path] !== null);
  const others = changed.some((path) => !isChartPath(path))
    ? (await before.list())
        .map(({ path }) => path)
        .filter((path) => isChartPath(path) && !(path in changes))
    : [];
  // Changes that cannot be made are reported when they are logged.
  const files =
    written.length + others.length > 0 && (await before.with(changes).catch(() => undefined));
  if (!files) return [];
  const paths = [...written];
  for (const path of others) {
    const { dataPathsOf } = (await import("../../charts/draw-chart").catch(() => undefined)) ?? {};
    const data = [await dataPathsOf?.(before, path), await dataPathsOf?.(files, path)].flat();
    if (changed.some((each) => data.includes(each))) paths.push(path);
  }
  const notes: string[] = [];
  for (const path of paths.slice(0, MAX_CHECKED)) {
    try {
      const { drawChart } = await import("../../charts/draw-chart");
      const { warnings, notes: assumed } = await drawChart(files, path, signal);
      const but = warnings.length > 0 ? ` Warnings: ${warnings.join(" ")}` : "";
      notes.push(`[The chart ${quoted(path)} is drawn for the user.${but}]`);
      for (const { forModel: text } of assumed)
        if (!notes.includes(`[${text}]`)) notes.push(`[${text}]`);
    } catch (error) {
      const verdict = ["bad_chart", "not_text"].includes(codeOf(error))
        ? "is invalid"
        : "was not checked";
      notes.push(`[The chart ${quoted(path)} ${verdict}. ${messageOf(error)}]`);
    }
  }
  return notes;
}
