// TeX as MathML, which the browser sets in the system's own fonts.
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import temml from "temml";
import temmlStyles from "temml/dist/Temml-Local.css?raw";
import { inTurn } from "./in-turn";
import styles from "./maths.css?inline";
import { useStyles } from "./use-styles";

const MAX_LENGTH = 5000;
/** Its rules for the page's body and for a web font are left out. */
const STYLES = temmlStyles.replace(/(@font-face|\bbody) \{[^}]*\}/g, "") + styles;
/** A macro can grow without bound, and a reference would be a link within the page. */
const REFUSED = /\\(?:[gex]?def|let|futurelet|(?:re)?newcommand|providecommand|(?:eq)?ref)\b/;

interface Props {
  tex: string;
  isDisplay: boolean;
  /** Shown if it is not TeX that Temml knows. */
  children: ReactNode;
}

export default function Maths({ tex, isDisplay, children }: Props): ReactNode {
  const box = useRef<HTMLSpanElement>(null);
  const [bad, setBad] = useState<string>();
  useStyles(box, STYLES);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    element.textContent = tex;
    return inTurn(() => draw(tex, isDisplay, element) || setBad(tex));
  }, [tex, isDisplay]);
  if (bad === tex) return children;
  // A wide one scrolls, so the keyboard must reach it.
  const display = isDisplay && { className: "maths display", tabIndex: 0 };
  return <span ref={box} className="maths" {...display} />;
}

function draw(tex: string, displayMode: boolean, box: HTMLElement): boolean {
  if (tex.length > MAX_LENGTH || REFUSED.test(tex)) return false;
  try {
    // A label would be an id in the page, and models mean a bare % as a percent sign.
    const mended = tex.replace(/\\label\{[^}]*\}/g, "").replace(/(?<=\d ?)%/g, "\\%");
    temml.render(mended, box, { displayMode, throwOnError: true, maxSize: [10, 100] });
    return true;
  } catch {
    return false;
  }
}
