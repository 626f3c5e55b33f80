import { expressionFunction } from "vega";

const [DARK_INK, LIGHT_INK] = ["#2b2d31", "#d7d9dd"];
const COLOURED_INK = /<(?:text|line)\b[^>]*? (?:fill|stroke)="(?!currentColor|none)([^"]+)"/g;

/** The colour of a chart's text on white paper, and whether it can be read only there. */
export function inkFor(svg: string, background: unknown): { ink: string; needsPaper: boolean } {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  function isDark(colour: string): boolean {
    // Node has no canvas, and Vega knows fewer ways to write a colour.
    if (!canvas) return expressionFunction("luminance")(colour) < 0.15;
    for (const fillStyle of ["white", colour])
      Object.assign(canvas, { fillStyle }).fillRect(0, 0, 1, 1);
    const [red = 0, green = 0, blue = 0] = canvas.getImageData(0, 0, 1, 1).data;
    return 0.3 * red + 0.6 * green + 0.1 * blue < 110;
  }
  if (typeof background === "string")
    return { ink: isDark(background) ? LIGHT_INK : DARK_INK, needsPaper: true };
  const colours = new Set([...svg.matchAll(COLOURED_INK)].map(([, colour = ""]) => colour));
  return { ink: DARK_INK, needsPaper: [...colours].some(isDark) };
}
