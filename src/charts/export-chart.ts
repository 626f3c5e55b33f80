import { Failure } from "../base/failure";
import { requirePage } from "../base/platform";
import { toBytes } from "../workspace/files";
import type { Job } from "./chart";
import { drawJob } from "./draw-chart";
import { missingLetters } from "./missing-letters";
import { asPng, onPaper } from "./paper";

export interface ExportRequest {
  job: Job;
  format: "png" | "svg";
}

export interface Exported {
  bytes: Uint8Array;
  /** The size to show it at, in CSS pixels. */
  width: number;
  height: number;
  notes: string[];
}

export async function exportChart(
  { job, format }: ExportRequest,
  signal: AbortSignal,
): Promise<Exported> {
  if (format === "png") requirePage("A chart as PNG", "Save it as .svg.");
  const chart = await drawJob(job, signal);
  const { width, height, warnings, notes } = chart;
  const missing = format === "png" ? missingLetters(chart.svg.replace(/<[^>]*>/g, "")) : [];
  if (missing.length > 0)
    throw new Failure(
      "bad_input",
      `This computer has no font for "${missing.slice(0, 10).join("")}", so the PNG would show empty boxes. Use other labels, or save it as .svg.`,
    );
  const bytes = format === "png" ? await asPng(chart) : toBytes(onPaper(chart));
  return { bytes, width, height, notes: [...warnings, ...notes.map(({ forModel }) => forModel)] };
}
