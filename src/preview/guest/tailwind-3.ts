// What gives a page that is written for Tailwind 3 its look under version 4.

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

/** The utilities stay out of any layer, so that a page's `* { margin: 0 }` does not undo them. */
export const OLD_BASE: string = `
@layer theme, base, components, utilities;
@import "tailwindcss/theme" layer(theme);
@import "tailwindcss/preflight" layer(base);
@theme default {
  --shadow-sm: 0 1px 2px 0 rgb(0 0 0 / 0.05);
  --drop-shadow-sm: 0 1px 1px rgb(0 0 0 / 0.05);
  --radius-sm: 0.125rem;
  --blur-sm: 4px;
  --default-ring-width: 3px;
  --default-ring-color: rgb(59 130 246 / 0.5);
}
@custom-variant hover (&:hover);
@layer base {
  *, ::before, ::after, ::backdrop, ::file-selector-button { border-color: #e5e7eb; }
  ::placeholder { color: #9ca3af; }
  button:not(:disabled), [role="button"] { cursor: pointer; }
  dialog { margin: auto; }
  :where(input:not([type="button"], [type="submit"], [type="reset"], [type="file"]), textarea, select) {
    background-color: revert;
  }
}
${Object.keys(FADED)
  .map(
    (name) => `@utility ${name}-opacity-* { --old-${name}-opacity: calc(--value(integer) * 1%); }`,
  )
  .join("\n")}`;

export function withOldOpacity(built: string): string {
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
