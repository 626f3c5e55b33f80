import type { Assignment, Word } from "unbash";
import { keyOf, store } from "./arithmetic";
import { textOf } from "./fields";
import type { Shell } from "./shell";
import { expandQuoted, expandText, expandWord, expandWords, readWord } from "./words";

/** An assignment whose words have been expanded. */
export interface Setting {
  name: string;
  subscript?: string;
  adds: boolean;
  value: string | { subscript?: string; value: string }[];
}

export async function expandAssignment(shell: Shell, node: Assignment): Promise<Setting> {
  const { name, index, value } = node;
  const start = {
    name,
    adds: Boolean(node.append),
    subscript: index && (await expandText(shell, index)),
  };
  if (value.type === "Word") {
    // As in PATH=$PATH:~/bin.
    const home = shell.variables.get("HOME") ?? "~";
    const spans = (await expandWord(shell, value)).map(({ kind, text }) => ({
      kind,
      text: kind === "typed" ? text.replace(/(?<=:)~(?=[/:]|$)/g, () => home) : text,
    }));
    return { ...start, value: textOf(spans) };
  }
  const elements = [];
  for (const word of value.elements) elements.push(await expandElement(shell, word));
  return { ...start, value: elements.flat() };
}

async function expandElement(shell: Shell, word: Word) {
  const [, key, text = ""] = /^\[(.*?)\]=(.*)$/s.exec(word.text) ?? [];
  if (key === undefined) return (await expandWords(shell, [word])).map((value) => ({ value }));
  const subscript = /^'(.*)'$/s.exec(key)?.[1] ?? (await expandQuoted(shell, key));
  const [value] = readWord(text);
  return [{ subscript, value: value ? await expandText(shell, value) : "" }];
}

export function assign({ variables, options, process }: Shell, setting: Setting): void {
  const { name, subscript, adds, value } = setting;
  if (typeof value === "string") {
    const key = subscript === undefined ? undefined : keyOf(variables, name, subscript);
    store(variables, name, value, key, adds);
    if (/^(LANG|LC_[A-Z]+)$/.test(name) && !/^(|C|POSIX|C\.utf-?8)$/i.test(value))
      process.complain(`bash: warning: there is no locale ${value}. Use C.UTF-8, or Intl in node.`);
    if (options.has("allexport")) variables.declare(name).flags += "x";
    return;
  }
  if (!adds) variables.setArray(name, []);
  const { kind, end } = variables.declare(name);
  let next = end;
  for (const element of value) {
    if (kind === "map" && element.subscript === undefined)
      throw new Error(`${name}: write each element as [key]=value`);
    const key = keyOf(variables, name, element.subscript ?? `${next}`);
    store(variables, name, element.value, key);
    next = Number(key) + 1;
  }
}
