// The line that the user is typing, and what each key does to it. It knows nothing of the screen.

/** One key: a paste, an escape sequence, or a character. */
export const KEY =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal speaks in them
  /\x1b\[200~.*?\x1b\[201~|\x1b\[[ -?]*[@-~]|\x1b[\]P].*?(?:\x07|\x1b\\)|\x1bO.|\x1b?./gsu;

export const ctrl = (letter: string): string => String.fromCharCode(letter.charCodeAt(0) - 64);

const PASTE = { start: "\x1b[200~", end: "\x1b[201~" };
const characters = new Intl.Segmenter();

export class LineEditor {
  /** The text on each side of the cursor. */
  before = "";
  after = "";
  /** How far back in the history, and what was typed before going there. */
  #recalled = { steps: 0, draft: "" };

  constructor(private readonly history: string[]) {}

  get text(): string {
    return this.before + this.after;
  }

  /** Empties the line. With `remember`, it enters the history. */
  take(remember: boolean): string {
    const { text } = this;
    if (remember && text.trim() !== "" && text !== this.history.at(-1)) this.history.push(text);
    [this.before, this.after, this.#recalled] = ["", "", { steps: 0, draft: "" }];
    return text;
  }

  press(key: string): void {
    const { before, after } = this;
    const previous = characters.segment(before).containing(before.length - 1)?.segment.length ?? 0;
    const next = characters.segment(after).containing(0)?.segment.length ?? 0;
    const wordStart = before.trimEnd().search(/\S*$/);
    const wordEnd = this.text.length - after.replace(/^\s*\S*/, "").length;
    const bindings: [keys: string[], action: () => void][] = [
      [["\x1b[D"], () => this.#moveTo(before.length - previous)],
      [["\x1b[C"], () => this.#moveTo(before.length + next)],
      [["\x1b[1;5D", "\x1b[1;3D", "\x1bb"], () => this.#moveTo(wordStart)],
      [["\x1b[1;5C", "\x1b[1;3C", "\x1bf"], () => this.#moveTo(wordEnd)],
      [["\x1b[H", ctrl("A")], () => this.#moveTo(0)],
      [["\x1b[F", ctrl("E")], () => this.#moveTo(this.text.length)],
      [["\x1b[A"], () => this.#recall(1)],
      [["\x1b[B"], () => this.#recall(-1)],
      [["\x7f", "\b"], () => this.#set(before.slice(0, before.length - previous), after)],
      [["\x1b[3~", ctrl("D")], () => this.#set(before, after.slice(next))],
      [["\x1b\x7f", ctrl("W")], () => this.#set(before.slice(0, wordStart), after)],
      [[ctrl("U")], () => this.#set("", after)],
      [[ctrl("K")], () => this.#set(before, "")],
    ];

    const [, action] =
      bindings.find(([keys]) => keys.includes(key.replace("\x1bO", "\x1b["))) ?? [];
    if (action) action();
    else if (key.startsWith(PASTE.start)) {
      const pasted = key.slice(PASTE.start.length, -PASTE.end.length).replaceAll("\r", "\n");
      this.before += pasted.replace(/\n$/, "").replace(/(?![\n\t])\p{Cc}/gu, "");
    } else if (!/^\p{Cc}/u.test(key)) this.before += key;
  }

  /** The word at the cursor, without its quoting. */
  word(): { text: string; isCommand: boolean } {
    const [typed = ""] =
      /(?:\\.|"[^"]*(?:"|$)|'[^']*(?:'|$)|[^\s\\"';&|<>()])*$/.exec(this.before) ?? [];
    return {
      text: typed.replace(/\\(.)|"([^"]*)"?|'([^']*)'?/g, "$1$2$3"),
      isCommand: /(^|[;&|(\n])\s*$/.test(this.before.slice(0, this.before.length - typed.length)),
    };
  }

  /** Adds what all the candidates agree on. Says whether that was anything. */
  complete(candidates: readonly string[]): boolean {
    const [first = ""] = candidates;
    let common = [...first];
    while (!candidates.every((each) => each.startsWith(common.join(""))))
      common = common.slice(0, -1);
    const rest = common.join("").slice(this.word().text.length);
    const openQuote = /["']/.exec(this.before.replace(/\\.|"[^"]*"|'[^']*'/g, ""))?.[0];
    const ending = candidates.length === 1 && !first.endsWith("/") ? `${openQuote ?? ""} ` : "";
    const added = escaped(rest, openQuote) + ending;
    this.before += added;
    return added !== "";
  }

  #set(before: string, after: string): void {
    [this.before, this.after] = [before, after];
  }

  #moveTo(index: number): void {
    this.#set(this.text.slice(0, index), this.text.slice(index));
  }

  #recall(direction: number): void {
    const steps = this.#recalled.steps + direction;
    if (steps < 0 || steps > this.history.length) return;
    const draft = this.#recalled.steps === 0 ? this.text : this.#recalled.draft;
    this.#recalled = { steps, draft };
    this.#set(steps === 0 ? draft : (this.history.at(-steps) ?? ""), "");
  }
}

/** So that the shell reads a file's name as a name, inside the quote that is open. */
function escaped(text: string, quote: string | undefined): string {
  if (quote === "'") return text.replaceAll("'", "'\\''");
  return text.replace(quote ? /["$`\\]/g : /[^\p{L}\p{N}_./@%+=:,-]/gu, "\\$&");
}
