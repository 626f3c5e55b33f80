// CodeMirror, set up so that saving gives back the bytes that it was given.
import { indentWithTab } from "@codemirror/commands";
import { type LanguageSupport, syntaxHighlighting } from "@codemirror/language";
import { Annotation, Compartment, EditorState, Transaction } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { extensionOf } from "../format";
import { english, type Labeller } from "../labels";

const LANGUAGES: [RegExp, () => Promise<LanguageSupport>][] = [
  [
    /^[cm]?jsx?$/,
    async () => (await import("@codemirror/lang-javascript")).javascript({ jsx: true }),
  ],
  [
    /^[cm]?ts$/,
    async () => (await import("@codemirror/lang-javascript")).javascript({ typescript: true }),
  ],
  [
    /^tsx$/,
    async () =>
      (await import("@codemirror/lang-javascript")).javascript({ typescript: true, jsx: true }),
  ],
  [/^py[iw]?$/, async () => (await import("@codemirror/lang-python")).python()],
  [/^json$/, async () => (await import("@codemirror/lang-json")).json()],
  [/^md$/, async () => (await import("@codemirror/lang-markdown")).markdown()],
  [/^(html?|svg)$/, async () => (await import("@codemirror/lang-html")).html()],
  [/^css$/, async () => (await import("@codemirror/lang-css")).css()],
];

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "12px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.65" },
  ".cm-content": { padding: "8px 0" },
  ".cm-gutters": {
    paddingLeft: "6px",
    border: "none",
    background: "var(--canvas)",
    color: "var(--muted)",
  },
  ".cm-activeLine, .cm-activeLineGutter": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "var(--hover)" },
  ".cm-cursor": { borderColor: "var(--text)" },
  ".cm-selectionBackground": {
    background: "color-mix(in srgb, var(--accent) 25%, transparent) !important",
  },
  ".cm-panels, .cm-tooltip, .cm-textfield, .cm-button, .cm-foldPlaceholder": {
    borderColor: "var(--line) !important",
    background: "var(--raised) !important",
    color: "var(--text)",
  },
});

const notTyped = Annotation.define<true>();

interface Options {
  parent: HTMLElement;
  path: string;
  text: string;
  readOnly: boolean;
  /** In a dialog, Tab has to leave it, since Escape closes the dialog. */
  keepsTab?: boolean;
  label?: Labeller;
  onType(): void;
  onSave(): void;
}

export interface TextEditor {
  read(): string;
  show(text: string): void;
  /** Keeps the text, the cursor and the focus. */
  rename(path: string): void;
  focus(): void;
  destroy(): void;
}

export function createEditor({
  parent,
  path,
  text,
  readOnly,
  keepsTab = true,
  label = english,
  onType,
  onSave,
}: Options): TextEditor {
  let form = formOf(text);
  const save = (): boolean => {
    onSave();
    return true;
  };
  const [naming, language] = [new Compartment(), new Compartment()];
  const view = new EditorView({
    parent,
    doc: form.body,
    extensions: [
      basicSetup,
      theme,
      syntaxHighlighting(classHighlighter),
      // So that stray carriage returns in a file of mixed endings stay where they are.
      EditorState.lineSeparator.of("\n"),
      EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r\n?/g, "\n")),
      EditorState.readOnly.of(readOnly),
      keymap.of([...(keepsTab ? [indentWithTab] : []), { key: "Mod-s", run: save }]),
      naming.of([]),
      EditorState.phrases.of(phrasesOf(label)),
      language.of([]),
      EditorView.contentAttributes.of({
        tabindex: "0",
        ...(keepsTab && {
          "aria-description": label("Tab indents. To leave, press Escape and then Tab."),
        }),
      }),
      EditorView.domEventHandlers({ blur: () => onSave() }),
      EditorView.updateListener.of(({ transactions }) => {
        if (transactions.some((each) => each.docChanged && !each.annotation(notTyped))) onType();
      }),
    ],
  });
  function rename(name: string): void {
    const attributes = EditorView.contentAttributes.of({ "aria-label": label(`Text of ${name}`) });
    view.dispatch({ effects: [naming.reconfigure(attributes), language.reconfigure([])] });
    const [, load] = LANGUAGES.find(([extensions]) => extensions.test(extensionOf(name))) ?? [];
    // Without its language the file is still editable.
    load?.().then(
      (support) => view.dispatch({ effects: language.reconfigure(support) }),
      () => {},
    );
  }
  rename(path);

  return {
    read: () => form.mark + view.state.doc.toString().replaceAll("\n", form.ending),
    show(text) {
      form = formOf(text);
      const changes = differingSpan(view.state.doc.toString(), form.body);
      view.dispatch({
        changes,
        annotations: [notTyped.of(true), Transaction.addToHistory.of(false)],
      });
    },
    rename,
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}

/** CodeMirror looks the words of its own panels up in an object. This one has them all. */
const phrasesOf = (label: Labeller): Record<string, string> =>
  new Proxy(
    {},
    {
      getOwnPropertyDescriptor: () => ({ configurable: true }),
      get: (_, phrase) => label(String(phrase)),
    },
  );

function formOf(text: string): { mark: string; ending: string; body: string } {
  const mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const [ending = "\n", other] = new Set(text.match(/\r\n?|\n/g));
  const body = text.slice(mark.length);
  return other
    ? { mark, ending: "\n", body }
    : { mark, ending, body: body.replaceAll(ending, "\n") };
}

/** Replacing only this keeps the cursor and the scroll position. */
function differingSpan(old: string, text: string): { from: number; to: number; insert: string } {
  const shortest = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < shortest && old[from] === text[from]) from++;
  while (tail < shortest - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}
