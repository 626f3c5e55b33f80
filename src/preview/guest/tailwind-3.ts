// What gives a page that is written for Tailwind 3 its look under version 4.
import { OLD_COLOURS } from "./tailwind-3-colours";
import { placeOf, withLayersInPlace } from "./tailwind-3-layers";

export const NOT_HONOURED = ["corePlugins", "separator", "prefix"];

export const isNotHonoured = (name: string): boolean =>
  /(^|:)(divide|placeholder)-opacity-\d/.test(name);

/** The utilities that `*-opacity-50` fades, and the property of each. */
const FADED = {
  bg: "background-color",
  text: "color",
  border: "border-color",
  ring: "--tw-ring-color",
};

/** In rem. Version 4 has ratios, which a child of another size inherits differently. */
const LINE_HEIGHTS = {
  xs: 1,
  sm: 1.25,
  base: 1.5,
  lg: 1.75,
  xl: 1.75,
  "2xl": 2,
  "3xl": 2.25,
  "4xl": 2.5,
};

const THEME = `
@layer theme, base, components, utilities;
@import "tailwindcss/theme" layer(theme);
@theme default {
  ${OLD_COLOURS}
  ${Object.entries(LINE_HEIGHTS)
    .map(([size, rem]) => `--text-${size}--line-height: ${rem}rem;`)
    .join("")}
  --shadow-sm: 0 1px 2px 0 rgb(0 0 0 / 0.05);
  --drop-shadow-sm: 0 1px 1px rgb(0 0 0 / 0.05);
  --radius-sm: 0.125rem;
  --blur-0: 0;
  --blur-sm: 4px;
  --default-ring-width: 3px;
  --default-ring-color: rgb(59 130 246 / 0.5);
}
@custom-variant hover (&:hover);`;

const BASE = `
@import "tailwindcss/preflight" layer(base);
@layer base {
  *, ::before, ::after, ::backdrop, ::file-selector-button { border-color: #e5e7eb; }
  ::placeholder { color: #9ca3af; }
  button:not(:disabled), [role="button"] { cursor: pointer; }
  dialog { margin: auto; }
  :where(input:not([type="button"], [type="submit"], [type="reset"], [type="file"]), textarea, select) {
    background-color: revert;
  }
}`;

/** They stay out of any layer, so that a page's `* { margin: 0 }` does not undo them. */
const UTILITIES = `
@tailwind utilities;
${placeOf("utilities")}
${Object.keys(FADED)
  .map(
    (name) => `@utility ${name}-opacity-* { --old-${name}-opacity: calc(--value(integer) * 1%); }`,
  )
  .join("\n")}`;

/** The sheets that stand for the three directives. Any of them may be left out. */
export const OLD_SHEETS: Record<string, string> = {
  old_base: THEME + BASE,
  old_components: THEME + placeOf("components"),
  old_utilities: THEME + UTILITIES,
};

export const asOld = (built: string): string =>
  withOldOpacity(withOldGaps(withOldGrids(withLayersInPlace(built))));

/** `space-*` and `divide-*` go before each child but the first, and win over its own classes. */
const withOldGaps = (built: string): string =>
  built
    .replace(/:where\((.+) > :not\(:last-child\)\)/g, "$1 > :not([hidden]) ~ :not([hidden])")
    .replace(/var\(--tw-(space|divide)-[xy]-reverse\)/g, "(1 - $&)");

/** In `grid-cols-[auto,1fr]`, a comma stands for a space. */
const withOldGrids = (built: string): string =>
  built.replace(/grid-template-(columns|rows): .*/g, (line) => {
    let depth = 0;
    return line.replace(/[(),]/g, (sign) => {
      if (sign !== ",") depth += sign === "(" ? 1 : -1;
      return sign === "," && depth === 0 ? " " : sign;
    });
  });

function withOldOpacity(built: string): string {
  let css = built;
  for (const [name, property] of Object.entries(FADED)) {
    const share = `--old-${name}-opacity`;
    if (!css.includes(share)) continue;
    const colour = new RegExp(`(?<=\\s${property}: )(var\\(--color-[\\w-]+\\)|#\\w+)(?=;| !)`, "g");
    css = css.replace(colour, `color-mix(in srgb, $1 var(${share}, 100%), transparent)`);
    css += `@property ${share} { syntax: "*"; inherits: false; }`;
  }
  return css;
}
