import { FitAddon } from "@xterm/addon-fit";
import { Terminal as Xterm } from "@xterm/xterm";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import type { OpenConversation } from "../../playground";
import { useLabel } from "../labels";
import { attachProcess } from "./attach-process";
import { PromptLoop } from "./prompt-loop";

interface Props {
  conversation: OpenConversation;
  /** The sandbox has a shell of its own to talk to. */
  interactive: boolean;
  visible: boolean;
}

export default function Terminal({ conversation, interactive, visible }: Props): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const xterm = useRef<Xterm>(undefined);
  const label = useEffectEvent(useLabel());

  useEffect(() => {
    if (!parent.current) return;
    const { fontFamily, color, backgroundColor, caretColor } = getComputedStyle(parent.current);
    const terminal = new Xterm({
      convertEol: true,
      fontFamily,
      fontSize: 12,
      lineHeight: 1.25,
      minimumContrastRatio: 4.5,
      screenReaderMode: true,
      scrollback: 5000,
      theme: {
        background: backgroundColor,
        foreground: color,
        cursor: caretColor,
        cyan: caretColor,
      },
    });
    const fit = new FitAddon();
    terminal.loadAddon(fit);
    terminal.open(parent.current);
    // These keys are left to the browser: leaving the terminal, pasting, and copying a selection.
    terminal.attachCustomKeyEventHandler(
      ({ key, ctrlKey, shiftKey }) =>
        !(
          (key === "Tab" && shiftKey) ||
          (ctrlKey && (key === "v" || (key === "c" && terminal.hasSelection())))
        ),
    );
    terminal.textarea?.setAttribute("aria-description", label("To leave, press Shift and Tab."));
    forwardInsertedText(terminal);
    const observer = new ResizeObserver(([entry]) => entry?.contentRect.width && fit.fit());
    observer.observe(parent.current);
    fit.fit();
    const detach = interactive
      ? attachProcess(terminal, conversation.sandbox)
      : new PromptLoop(terminal, conversation.shell).interrupt;
    xterm.current = terminal;
    return () => {
      observer.disconnect();
      detach();
      terminal.dispose();
    };
  }, [conversation, interactive]);

  useEffect(() => {
    if (visible) xterm.current?.focus();
  }, [visible]);

  return (
    <div className="terminal-frame">
      <div ref={parent} />
    </div>
  );
}

/** In its screen-reader mode, xterm ignores text that comes with no key press, as from dictation. */
function forwardInsertedText(terminal: Xterm): void {
  let keyIsDown = false;
  for (const type of ["keydown", "keyup"]) {
    terminal.element?.addEventListener(
      type,
      () => {
        keyIsDown = type === "keydown";
      },
      true,
    );
  }
  terminal.textarea?.addEventListener("beforeinput", ({ inputType, data }) => {
    if (inputType === "insertText" && data && !keyIsDown) terminal.input(data);
  });
}
