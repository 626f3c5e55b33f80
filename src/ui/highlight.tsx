import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser } from "@lezer/javascript";
import type { ReactNode } from "react";

const script = parser.configure({ dialect: "ts jsx" });

export default function Highlighted({ code }: { code: string }): ReactNode {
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
  highlightCode(code, script.parse(code), classHighlighter, addText, () => parts.push("\n"));
  return parts;
}
