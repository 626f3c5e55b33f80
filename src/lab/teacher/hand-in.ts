import type { Lesson } from "../lessons/lessons";
import { PROBE_NAMES, PROBES } from "../matrix/probes";
import { isDone, type Progress, workOn } from "../progress";
import { isPython, RUNNER_NAMES } from "../runners/runners";

const heading = (text: string): string => `\n${text}\n${"=".repeat(text.length)}`;

/** A student's own words are marked, so that they cannot pass for a result. */
const quoted = (text: string): string => text.trim().replace(/^/gm, "  > ");

const timing = (ms?: number): string => (ms === undefined ? "not run" : `${Math.round(ms)} ms`);

/** Plain text, which opens anywhere and runs nowhere. */
export function handIn(
  progress: Progress,
  lessons: readonly Pick<Lesson, "id" | "title">[],
): string {
  const { name, rows } = progress;
  const bench = workOn(progress, "bench").latest;
  const matrix = RUNNER_NAMES.flatMap((runner) => {
    const { cells, costs } = rows[runner] ?? {};
    if (!cells) return `${runner}: not run`;
    return [
      isPython(runner)
        ? runner
        : `${runner} (starts in ${timing(costs?.startMs)}, computes in ${timing(costs?.computeMs)})`,
      ...PROBE_NAMES.map(
        (probe) => `  ${PROBES[probe].title}: ${cells[probe]?.verdict ?? "not run"}`,
      ),
    ];
  });
  const answers = lessons.flatMap(({ id, title }, index) => {
    const { prediction = "none", runs, explanation } = workOn(progress, id);
    return [
      heading(`${index + 1}. ${title}`),
      `Prediction: ${prediction}`,
      ...runs.map(({ setup, result }, run) => `Run ${run + 1}: ${setup}\n${quoted(result)}`),
      explanation.trim() ? `Explanation:\n${quoted(explanation)}` : "Explanation: none",
    ];
  });
  return [
    `Isolation lab: ${name.trim() || "no name given"}`,
    `Lessons done: ${lessons.filter(({ id }) => isDone(workOn(progress, id))).length} of ${lessons.length}`,
    `Written: ${new Date().toISOString()}`,
    `Browser: ${navigator.userAgent}`,
    "The model in every lesson is scripted, and every secret is a dummy.",
    ...answers,
    ...(bench
      ? [
          heading("The bench"),
          quoted(Object.values(bench.setup.edits).join("\n") || "The first example"),
          "Result:",
          quoted(bench.result ?? "not run"),
        ]
      : []),
    heading("The matrix"),
    ...matrix,
    "",
  ].join("\n");
}
