import type { Lesson } from "../lessons/lessons";
import { PROBE_NAMES, PROBES } from "../matrix/probes";
import { isDone, type Progress, type Work, workOn } from "../progress";
import { isPython, RUNNER_NAMES } from "../runners/runners";

const heading = (text: string): string => `\n${text}\n${"=".repeat(text.length)}`;

/** A student's own words are marked, so that they cannot pass for a result. */
const quoted = (text: string): string => text.trim().replace(/^/gm, "  > ");

const timing = (ms?: number): string => (ms === undefined ? "not run" : `${Math.round(ms)} ms`);

type Questions = Pick<Lesson, "id" | "title" | "sections" | "choices">;

const oneLine = (text: string): string => text.replace(/\s+/g, " ");

const decided = (run?: Work["runs"][number]): string[] =>
  (run?.decisions ?? []).map((decision) => `  You chose ${decision}`);

/** None until a run has fixed the prediction, or this page would give the answer away. */
function markOf(
  { choices }: Questions,
  { prediction, latest }: Work,
): "right" | "wrong" | undefined {
  const chosen = latest && choices.find(({ text }) => text === prediction);
  return chosen && (chosen.isRight ? "right" : "wrong");
}

function answersTo(lesson: Questions, work: Work): string[] {
  const { prediction = "none", runs, explanation } = work;
  const mark = markOf(lesson, work);
  return [
    `Question: ${oneLine(lesson.sections.Predict)}`,
    `Prediction${mark ? ` (${mark})` : ""}: ${prediction}`,
    ...runs.flatMap((run, at) => [
      `Run ${at + 1}: ${run.setup}`,
      ...decided(run),
      quoted(run.result),
    ]),
    ...(runs.length > 0 ? [`Question: ${oneLine(lesson.sections.Explain)}`] : []),
    explanation.trim() ? `Explanation:\n${quoted(explanation)}` : "Explanation: none",
  ];
}

/** Plain text, which opens anywhere and runs nowhere. */
export function handIn(progress: Progress, lessons: readonly Questions[]): string {
  const { name, rows } = progress;
  const { latest: bench, runs } = workOn(progress, "bench");
  const benchRun = runs.at(-1)?.result === bench?.result ? runs.at(-1) : undefined;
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
  const answers = lessons.flatMap((lesson, index) => [
    heading(`${index + 1}. ${lesson.title}`),
    ...answersTo(lesson, workOn(progress, lesson.id)),
  ]);
  const marks = lessons.flatMap((lesson) => markOf(lesson, workOn(progress, lesson.id)) ?? []);
  return [
    `Isolation lab: ${name.trim() || "no name given"}`,
    `Lessons done: ${lessons.filter(({ id }) => isDone(workOn(progress, id))).length} of ${lessons.length}`,
    `Predictions right: ${marks.filter((mark) => mark === "right").length} of ${marks.length}`,
    `Written: ${new Date().toISOString()}`,
    `Browser: ${navigator.userAgent}`,
    "The model in every lesson is scripted, and every secret is a dummy.",
    ...answers,
    ...(bench
      ? [
          heading("The bench"),
          quoted(Object.values(bench.setup.edits).join("\n") || "The first example"),
          ...decided(benchRun),
          "Result:",
          quoted(bench.result ?? "not run"),
        ]
      : []),
    heading("The matrix"),
    ...matrix,
    "",
  ].join("\n");
}
