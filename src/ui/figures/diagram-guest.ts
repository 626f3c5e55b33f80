// Runs in the frame that `draw-diagram.ts` opens.
import { messageOf } from "../../base/failure";
import { inTime } from "./deadline";
import { type Drawing, FORBIDDEN, type Message, type Request, STARTED } from "./diagram-messages";

declare const mermaid: {
  initialize(config: object): void;
  render(id: string, source: string): Promise<{ svg: string }>;
};

const FIXED = {
  startOnLoad: false,
  securityLevel: "strict",
  suppressErrorRendering: true,
  maxEdges: 200,
  fontFamily: "system-ui, sans-serif",
  dompurifyConfig: { ALLOWED_TAGS: "b br code div em i p s span strong sub sup u".split(" ") },
};

const SLICES =
  "#1a9c8d #f58518 #4c78a8 #e45756 #b279a2 #54a24b #9d755d #b79a20 #d67195 #79706e #5c9ecf #8a6fd1".split(
    " ",
  );

/** Mermaid's own colours, but for the boxes, which follow `tokens.css`. */
const themeOf = (isDark: boolean): object => {
  const [fill, border, quiet, line, canvas] = isDark
    ? ["#182927", "#47cdbb", "#1b1c1f", "#4a4d53", "#131416"]
    : ["#e9f3f2", "#0b7a6e", "#f8f8f7", "#c9cacc", "#ffffff"];
  const themeVariables = {
    fontFamily: FIXED.fontFamily,
    fontSize: "14px",
    mainBkg: fill,
    actorBkg: fill,
    labelBoxBkgColor: fill,
    nodeBorder: border,
    actorBorder: border,
    labelBoxBorderColor: border,
    actorLineColor: line,
    clusterBkg: quiet,
    clusterBorder: line,
    edgeLabelBackground: canvas,
    pieStrokeColor: canvas,
    pieOuterStrokeWidth: "0",
    ...Object.fromEntries(SLICES.map((colour, index) => [`pie${index + 1}`, colour])),
  };
  return { theme: isDark ? "dark" : "default", themeVariables };
};

async function draw({ source, isDark }: Request): Promise<Drawing> {
  const config = { ...FIXED, ...themeOf(isDark) };
  // A diagram can set any other key itself.
  mermaid.initialize({ ...config, secure: ["secure", "themeCSS", ...Object.keys(config)] });
  const { svg: markup } = await mermaid.render("diagram", source);
  const svg = new DOMParser().parseFromString(markup, "text/html").querySelector("svg");
  if (!svg) throw new Error("It is empty.");
  const [width, height] = [svg.viewBox.baseVal.width, svg.viewBox.baseVal.height].map(Math.ceil);
  svg.removeAttribute("style");
  svg.setAttribute("width", String(width));
  svg.setAttribute("height", String(height));
  for (const axis of svg.querySelectorAll(".grid")) thinOut(axis, width ?? 0);
  const said = [...svg.querySelectorAll(":scope > :is(title, desc)")];
  return {
    // As XML, which an image must be.
    svg: new XMLSerializer().serializeToString(svg),
    width: width ?? 0,
    height: height ?? 0,
    description: said.map(({ textContent }) => textContent).join(". "),
  };
}

/** Mermaid writes a Gantt chart's dates over one another. These sizes are its own, in pixels. */
function thinOut(axis: Element, width: number): void {
  const [letter, gap, margins] = [6, 6, 150];
  const dates = [...axis.querySelectorAll(".tick text")];
  const needed = dates.reduce((sum, { textContent }) => sum + textContent.length * letter + gap, 0);
  const step = Math.ceil(needed / Math.max(1, width - margins));
  for (const [index, date] of dates.entries()) if (index % step > 0) date.remove();
}

const reasonFor = (error: unknown): string =>
  messageOf(error)
    .replace(/^No diagram type detected.*/s, "Its kind is not known here.")
    .replace(/^Edge limit exceeded.*/s, "It is too large.")
    .replace(/:?\n.*/s, ".");

const nonce = document.currentScript?.nonce;

/** From a data URL of its size, it would run several times slower in Firefox. */
function load(library: string): Promise<unknown> {
  const src = URL.createObjectURL(new Blob([library], { type: "text/javascript;charset=utf-8" }));
  return new Promise((onload, reject) => {
    const onerror = (): void => reject(new Error(FORBIDDEN));
    const script = Object.assign(document.createElement("script"), { nonce, src, onload, onerror });
    document.head.append(script);
  });
}

let loaded: Promise<unknown> | undefined;

addEventListener("message", async ({ source, data, ports: [port] }: MessageEvent<Message>) => {
  if (source !== parent || !port) return;
  port.postMessage(STARTED);
  loaded ??= load(data.library ?? "");
  const drawing = loaded.then(() => inTime(() => draw(data)));
  port.postMessage(await drawing.catch((error) => ({ error: reasonFor(error) })));
});
