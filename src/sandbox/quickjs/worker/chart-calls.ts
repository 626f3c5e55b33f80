import path from "path-browserify";
import { messageOf } from "../../../base/failure";
import type { Job } from "../../../charts/chart";
import { checkedData, checkSpecSize, parseSpec, urlsIn } from "../../../charts/job";
import { linkedPaths } from "../../../workspace/links";
import { WORKSPACE_ROOT } from "../../../workspace/paths";
import type { ChartCalls, Handlers } from "../system-calls";
import { asText, GuestError } from "./guest-error";
import type { HostCalls } from "./host-calls";
import type { Run } from "./run";
import { bytesIfAny, journalsBeside, printNotes } from "./table-calls";

/** The chart is a file's path or the JSON of a specification. Its data is as the run has left it. */
function jobOf(run: Run, chart: string, isFile: boolean): Job {
  const text = isFile ? run.files.readText(chart) : chart;
  checkSpecSize(text.length);
  const spec = parseSpec(text);
  const from = path.resolve(run.cwd, isFile ? chart : "chart");
  const files: Job["files"] = new Map();
  for (const url of urlsIn(spec)) {
    const [found] = linkedPaths(from, url).flatMap((linked) => {
      const absolute = path.resolve(WORKSPACE_ROOT, linked);
      const bytes = bytesIfAny(run, absolute);
      return bytes
        ? { path: path.relative(WORKSPACE_ROOT, absolute), size: bytes.length, bytes }
        : [];
    });
    const file = checkedData(url, found);
    files.set(url, { ...file, journals: journalsBeside(run, `${WORKSPACE_ROOT}/${file.path}`) });
  }
  return { spec, files };
}

/** The page draws the chart, since only a page can turn SVG into pixels. */
export const chartCalls = (run: Run, hostCalls: HostCalls): Handlers<ChartCalls> => ({
  startChartSave(file, isFile, chart) {
    const target = path.resolve(run.cwd, asText(file));
    const format = path.extname(target).slice(1).toLowerCase();
    if (format !== "png" && format !== "svg")
      throw new GuestError(
        'saveChart takes a .png or .svg path and then the chart, as in saveChart("a.png", "a.vl.json").',
      );
    return hostCalls.startHere(async (isAwaited) => {
      try {
        const job = jobOf(run, asText(chart), isFile === true);
        const { bytes, notes, width, height } = await run.page.ask("exportChart", { job, format });
        if (!isAwaited()) return;
        run.files.mkdir(path.dirname(target), true);
        run.files.write(target, "w", bytes);
        printNotes(run, asText(file), notes);
        return { width, height };
      } catch (error) {
        throw new Error(`The chart was not saved as ${file}. ${messageOf(error)}`);
      }
    });
  },
});
