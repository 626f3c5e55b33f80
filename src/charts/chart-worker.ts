import * as vega from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { type Config, compile, type TopLevelSpec } from "vega-lite";
import { answerWith } from "../base/ask-worker";
import { messageOf } from "../base/failure";
import { isJsonObject } from "../log/events";
import { locateCalculator } from "../tables/calc/engine-url";
import { locateSqlite } from "../tables/sqlite/wasm";
import { type Chart, type Job, MAX_SIDE, partsOf, type Spec } from "./chart";
import { inlineData } from "./chart-data";
import { parseMadeDates, readDatesAsLocal } from "./chart-values";
import { inkFor } from "./ink";
import { spotsIn } from "./spots";

const WIDTH = 400;
const MAX_NOTES = 20;
const MARKS =
  "arc area bar boxplot circle errorband errorbar geoshape line point rect rule square text tick trail".split(
    " ",
  );

const ink = { labelColor: "currentColor", titleColor: "currentColor" };
const ACCENT = "#1a9c8d";
const STYLE: Config = {
  font: "system-ui, sans-serif",
  background: "transparent",
  mark: { color: ACCENT },
  text: { color: "currentColor" },
  rule: { color: "currentColor" },
  title: { color: "currentColor", subtitleColor: "currentColor", fontSize: 14, anchor: "start" },
  axis: {
    ...ink,
    labelFontSize: 11,
    gridColor: "currentColor",
    gridOpacity: 0.12,
    titleFontWeight: 500,
  },
  legend: { ...ink, labelFontSize: 11, titleFontWeight: 500 },
  header: ink,
};

/** Everything was read beforehand. This refuses the rest: data, images and links alike. */
const refuse = (url: string): Promise<never> =>
  Promise.reject(
    new Error(`Charts cannot reach the network, so ${url.slice(0, 100)} was left out.`),
  );
const loader: vega.Loader = { load: refuse, sanitize: refuse, http: refuse, file: refuse };

// Without a document, Vega would guess the width of text.
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
const scenegraph = vega as unknown as {
  font(item: object): string;
  textMetrics: { width(item: { limit?: number }, text: unknown): number };
};
if (ruler) {
  scenegraph.textMetrics.width = (item, text) => {
    ruler.font = scenegraph.font(item);
    return Math.min(item.limit || Infinity, ruler.measureText(String(text ?? "").trim()).width);
  };
}

async function run(spec: Spec): Promise<{ view: vega.View; warnings: string[] }> {
  const notes = { warn: new Set<string>(), error: new Set<string>() };
  const logger = vega.logger(vega.Warn, undefined, (method, _level, words) =>
    notes[method === "error" ? "error" : "warn"].add(
      [...words].map(messageOf).join(" ").slice(0, 300),
    ),
  );
  const sizes = isOneView(spec)
    ? { continuousWidth: WIDTH, continuousHeight: 240 }
    : { continuousWidth: 220, continuousHeight: 160 };
  const config = { ...STYLE, view: { ...sizes, step: 28, stroke: null } };
  const compiled = compile(spec as unknown as TopLevelSpec, { config, logger }).spec;
  // The interpreter keeps the chart's expressions away from the browser's own engine.
  const view = new vega.View(vega.parse(compiled, undefined, { ast: true }), {
    renderer: "none",
    expr: expressionInterpreter,
    loader,
    logger,
  });
  await view.runAsync();
  const [error] = notes.error;
  if (error) throw new Error(error);
  // An extent is infinite for any empty layer, such as the outliers of a box plot that has none.
  const warnings = [...notes.warn]
    .filter((text) => !text.startsWith("Infinite extent"))
    .map((text) =>
      text.includes("event source")
        ? "The chart is a picture, so selecting and zooming do nothing."
        : text,
    );
  return { view, warnings };
}

const isOneView = (spec: Spec): boolean =>
  ("mark" in spec || "layer" in spec) &&
  !["row", "column", "facet"].some((channel) => channel in Object(spec.encoding));

async function draw(job: Job): Promise<Chart> {
  const { spec } = job;
  checkMarks(spec);
  readDatesAsLocal(spec);
  const { warnings: misread, notes } = await inlineData(job);
  parseMadeDates(spec);
  for (const [key, part] of partsOf(spec)) {
    for (const side of ["width", "height"]) if (part[side] === "container") delete part[side];
    if (key === "encoding" || key === "mark") delete part.href;
  }

  let { view, warnings } = await run(spec);
  // A few categories would make a strip, with labels that collide.
  if (isOneView(spec) && !("width" in spec) && view.width() < WIDTH / 2)
    ({ view, warnings } = await run({ ...spec, width: WIDTH }));

  const spots = spotsIn(view);
  if (!spots) {
    const cause = misread[0] ?? "It has no rows, or a filter or a field's wrong type leaves none.";
    throw new Error(`It draws nothing. ${cause}`);
  }
  const svg = await view.toSVG();
  const [, width = 0, height = 0] = (/ width="(\d+)" height="(\d+)"/.exec(svg) ?? []).map(Number);
  if (!(width > 0 && Math.max(width, height) <= MAX_SIDE))
    throw new Error(
      `It would be over ${MAX_SIDE} pixels across. Show fewer categories, or set width and height.`,
    );
  const title = [isJsonObject(spec.title) ? spec.title.text : spec.title, spec.description].flat();
  return {
    svg,
    width,
    height,
    ...inkFor(svg, spec.background ?? Object(spec.config).background),
    title: title.filter((each) => typeof each === "string").join(". "),
    spots,
    warnings: [...misread, ...warnings].slice(0, 5),
    notes: notes.slice(0, MAX_NOTES),
  };
}

/** Vega-Lite's own errors for these say nothing of the cause. */
function checkMarks(spec: Spec): void {
  const marks = [...partsOf({ ...spec, config: undefined })].flatMap(([key, { mark }]) =>
    mark === undefined || key === "select" ? [] : [isJsonObject(mark) ? mark.type : mark],
  );
  const unknown = marks.find((mark) => !MARKS.includes(String(mark)));
  if (marks.length === 0 || marks.includes(undefined)) throw new Error('It has no "mark".');
  if (unknown !== undefined)
    throw new Error(`There is no mark ${JSON.stringify(unknown)}. There are: ${MARKS.join(", ")}.`);
}

answerWith((job: Job & { calculator: string; sqlite: string }) => {
  locateCalculator(job.calculator);
  locateSqlite(job.sqlite);
  return draw(job);
});
