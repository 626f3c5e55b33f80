import { classHighlighter, highlightCode } from "@lezer/highlight";
import type { ReactNode } from "react";

export function tokensOf(code: string, tree: Parameters<typeof highlightCode>[1]): ReactNode {
  const parts: ReactNode[] = [];
  const addText = (text: string, classes: string): void => {
    parts.push(
      classes ? (
        <span key={parts.length} className={classes}>
          {text}
        </span>
      ) : (
        text
      ),
    );
  };
  highlightCode(code, tree, classHighlighter, addText, () => parts.push("\n"));
  return parts;
}
