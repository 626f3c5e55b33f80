// Runs in the frame that `draw-diagram.ts` opens, after Mermaid.
import { messageOf } from "../../base/failure";
import { inTime } from "./deadline";
import type { Drawing, Request } from "./diagram-messages";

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
  const said = [...svg.querySelectorAll(":scope > :is(title, desc)")];
  return {
    // As XML, which an image must be.
    svg: new XMLSerializer().serializeToString(svg),
    width: width ?? 0,
    height: height ?? 0,
    description: said.map(({ textContent }) => textContent).join(". "),
  };
}

const reasonFor = (error: unknown): string =>
  messageOf(error)
    .replace(/^No diagram type detected.*/s, "Its kind is not known here.")
    .replace(/^Edge limit exceeded.*/s, "It is too large.")
    .replace(/:?\n.*/s, ".");

addEventListener("message", async ({ source, data, ports: [port] }: MessageEvent<Request>) => {
  if (source === parent)
    port?.postMessage(
      await inTime(() => draw(data)).catch((error) => ({ error: reasonFor(error) })),
    );
});
