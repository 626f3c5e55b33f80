// The last steps of expansion: splitting into fields, and matching file names.
import { compareText, joinBytes, startsStray } from "../system/bytes";
import { below } from "../system/files";
import { escapeGlob, globTest, hasWildcard, unescapeGlob } from "../text/glob";
import type { Shell } from "./shell";

/** A stretch of an expanded word. */
export interface Span {
  /**
   * "typed" text is open to globs, and "expanded" text to splitting too. A "gap" parts the elements
   * of an array, and its text joins them where there is no splitting.
   */
  kind: "quoted" | "typed" | "expanded" | "gap";
  text: string;
}

/** Bytes from several spans may make one character. */
export function textOf(spans: Span[]): string {
  const whole = spans.reduce((all, { text }) => all + text, "");
  return spans.length > 1 && spans.some(({ text }) => startsStray(text)) ? joinBytes(whole) : whole;
}

/** The text, with what was quoted made plain by `protect`. */
export const patternOf = (spans: Span[], protect = escapeGlob): string =>
  spans.map(({ kind, text }) => (kind === "quoted" ? protect(text) : text)).join("");

export function splitFields(shell: Shell, spans: Span[], separators = shell.separators): Span[][] {
  const fields: Span[][] = [];
  let field: Span[] = [];
  /** Spaces and one other separator next to them count as one. */
  let followsSpace = false;
  function endField(): void {
    if (field.length > 0) fields.push(field);
    field = [];
    // A field is several objects.
    shell.process.limits.checkEntries(fields.length * 4);
  }
  for (const span of spans) {
    if (span.kind !== "expanded") {
      if (span.kind === "gap") endField();
      else field.push(span);
      followsSpace = false;
      continue;
    }
    let text = "";
    for (const character of span.text) {
      if (!separators.includes(character)) {
        text += character;
        continue;
      }
      if (text) field.push({ kind: "typed", text });
      text = "";
      const isSpace = " \t\n".includes(character);
      if (!isSpace && field.length === 0 && !followsSpace) fields.push([]);
      followsSpace = isSpace && (followsSpace || field.length > 0);
      endField();
    }
    if (text) field.push({ kind: "typed", text });
  }
  endField();
  return fields;
}

/** The names that a field matches, or else its text. */
export function matchFiles(shell: Shell, field: Span[]): string[] {
  const { options } = shell;
  const mayMatch = field.some(({ kind, text }) => kind !== "quoted" && /[*?[(]/.test(text));
  const glob = mayMatch && !options.has("noglob") ? patternOf(field) : "";
  if (!hasWildcard(glob)) return [textOf(field)];
  const names = findNames(shell, glob).sort(compareText);
  if (names.length > 0 || options.has("nullglob")) return names;
  if (options.has("failglob")) throw new Error(`no match: ${textOf(field)}`);
  return [textOf(field)];
}

function findNames({ process: { files, limits }, options }: Shell, glob: string): string[] {
  const steps = glob.split("/");
  const isShown = (name: string) => options.has("dotglob") || !/(^|\/)\.[^/]*$/.test(name);
  let found = [""];
  for (const [index, step] of steps.entries()) {
    const slash = index < steps.length - 1 ? "/" : "";
    const test = globTest(step, { ignoresCase: options.has("nocaseglob"), extended: true });
    const inside = (folder: string): string[] => {
      if (!hasWildcard(step)) return [folder + unescapeGlob(step) + slash];
      if (step === "**" && options.has("globstar")) {
        const [, ...deeper] = files.walk(folder || "./", isShown);
        const named = deeper.map((name) => (folder ? name : name.slice(2)) + slash);
        return [folder, ...named];
      }
      return files
        .list(folder || ".")
        .filter((name) => (isShown(name) || step.startsWith(".")) && test(name))
        .map((name) => below(folder, name) + slash);
    };
    let count = 0;
    found = found
      .flatMap((folder) => {
        const names = inside(folder);
        count += names.length;
        limits.checkEntries(count);
        return names;
      })
      .filter((name) => (name === "" ? slash : files.exists(name)));
  }
  return found;
}
