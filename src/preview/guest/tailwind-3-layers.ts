// In Tailwind 3, a class in `@layer components` or `@layer utilities` takes variants and can be
// applied. Version 4 has `@utility` for that, so each gets one, in a condition that marks it.

interface Block {
  head: string;
  body: string;
}

/** What `@tailwind components` and `@tailwind utilities` leave, for that layer's rules to go to. */
export const placeOf = (layer: string): string => `@layer old-${layer};`;

const STRING = /\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/.source;
const TOKEN = new RegExp(`${STRING}|url\\([^"')]*\\)|[{};]`, "gs");
/** Only the names that `@utility` takes. What is in brackets is passed over. */
const CLASS = /\\.|\[[^\]]*\]|:not\([^)]*\)|\.([a-z](?:[\w-]*[a-zA-Z\d])?)(?![\w\\-])/g;

function blocksOf(css: string): Block[] {
  const blocks: Block[] = [];
  let [depth, start, opening] = [0, 0, 0];
  for (const { 0: token, index } of css.matchAll(TOKEN)) {
    if (token === "{" && depth++ === 0) opening = index;
    if (token === "}" && --depth === 0)
      blocks.push({ head: css.slice(start, opening).trim(), body: css.slice(opening + 1, index) });
    if (depth === 0 && (token === "}" || token === ";")) start = index + 1;
  }
  return blocks;
}

/** Each class, with a rule in which `&` stands for it. */
function rulesOf(css: string): [name: string, rule: string][] {
  return blocksOf(css).flatMap(({ head, body }): [string, string][] => {
    if (/^@(media|supports|container)\b/.test(head))
      return rulesOf(body).map(([name, rule]) => [name, `${head} { ${rule} }`]);
    if (head.startsWith("@")) return [];
    return head.split(/,(?![^([]*[)\]])/).flatMap((selector) => {
      const names = new Set([...selector.matchAll(CLASS)].flatMap(([, name]) => name ?? []));
      return [...names].map((name): [string, string] => {
        const own = selector.replace(CLASS, (all, each) => (each === name ? "&" : all));
        return [name, `${own} { ${body} }`];
      });
    });
  });
}

export function withLayerUtilities(css: string): string {
  const utilities = blocksOf(css)
    .filter(({ head }) => /^@layer\s+(components|utilities)$/.test(head))
    .flatMap(({ body }) => rulesOf(body))
    .map(([name, rule]) => `@utility ${name} { @supports (--old: ${name}) { ${rule} } }`);
  return [css, ...utilities].join("\n");
}

/** A class with no variant is styled by the layer's own rules, which move to their directive. */
export function withLayersInPlace(built: string): string {
  let css = built.replace(/^@supports \(--old: ([\w-]+)\) \{$.*?^\}$/gms, (block, name) =>
    block.replace(/^.* \{$/gm, (selector: string) =>
      selector.replace(CLASS, (all, each) => (each === name ? ":not(*)" : all)),
    ),
  );
  for (const layer of ["components", "utilities"]) {
    if (!css.includes(placeOf(layer))) continue;
    let rules = "";
    css = css.replace(new RegExp(`^@layer ${layer} \\{$(.*?)^\\}$`, "gms"), (_, body) => {
      rules += body;
      return "";
    });
    css = css.replace(placeOf(layer), () => rules);
  }
  return css;
}
