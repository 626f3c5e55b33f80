import { parse, textMetrics, View } from "vega";
import { compile } from "vega-lite";
import { isMissed } from "./table.js";

/** Each reads on a light page and on a dark one. */
const [INK, MET, MISSED] = ["#7a828c", "#2f8fdd", "#e2622b"];
const TICKS = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4];

// With no canvas to measure on, Vega leaves far too much room for labels.
textMetrics.width = ({ fontSize }, text) => 0.52 * fontSize * String(text).length;

/** Every figure as a multiple of its target, in SVG: a line for each benchmark, and for each miss. */
export function drawChart(results) {
  const values = [...results]
    .flatMap(([benchmark, { rows }]) =>
      rows
        .filter(({ target }) => target)
        .map((row) => ({
          line: isMissed(row) ? `${benchmark}: ${row.name}` : benchmark,
          result: isMissed(row) ? "missed" : "met",
          // Some targets are zero.
          share: Math.min(TICKS.at(-1), Math.max(TICKS[0], row.value / row.target.atMost || 0)),
        })),
    )
    .sort((a, b) => a.result.localeCompare(b.result));
  const byResult = (range) => ({ field: "result", scale: { domain: ["met", "missed"], range } });
  const x = {
    type: "quantitative",
    scale: { type: "log", base: 2, domain: [TICKS[0], TICKS.at(-1)], padding: 12, nice: false },
    axis: {
      title: "Figure ÷ target (less is better)",
      values: TICKS,
      labelExpr: `datum.value == 1 ? 'target' : datum.value < 1 ? (datum.value == ${TICKS[0]} ? '≤ ' : '') + '1/' + 1 / datum.value : (datum.value == ${TICKS.at(-1)} ? '≥ ' : '') + datum.value`,
    },
  };
  const { spec } = compile({
    width: 400,
    height: { step: 20 },
    background: "transparent",
    layer: [
      {
        data: { values },
        mark: { type: "point", filled: true, size: 70, opacity: 0.8 },
        encoding: {
          x: { ...x, field: "share" },
          y: { field: "line", sort: null, axis: { title: null, labelLimit: 0, grid: true } },
          color: byResult([MET, MISSED]),
          shape: byResult(["circle", "diamond"]),
        },
      },
      { data: { values: [{}] }, mark: { type: "rule", color: INK }, encoding: { x: { datum: 1 } } },
    ],
    config: {
      font: "Helvetica, Arial, sans-serif",
      view: { stroke: null },
      axis: {
        labelColor: INK,
        titleColor: INK,
        labelFontSize: 12,
        titleFontSize: 12,
        titleFontWeight: 400,
        gridColor: INK,
        gridOpacity: 0.2,
        domain: false,
        ticks: false,
        labelPadding: 6,
      },
      legend: { title: null, orient: "top", labelColor: INK, labelFontSize: 12 },
    },
  });
  return new View(parse(spec), { renderer: "none" }).toSVG();
}
