import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { messageOf } from "../../base/failure";
import { svgUrl } from "../../base/svg";
import { Label, useLabel } from "../labels";
import styles from "./diagram.css?inline";
import type { Drawing } from "./diagram-messages";
import { drawDiagram } from "./draw-diagram";
import { useStyles } from "./use-styles";

/** Any smaller and it could not be read, so it scrolls. */
const MIN_SCALE = 0.65;
/** Authors choose these for dark text on white. */
const OWN_COLOURS = /\b(?:fill|color)\s*:|^\s*(?:rect|box)\s/m;

/** `children` is the source as code, which stands in until there is a picture. */
export default function Diagram({
  source,
  children,
}: {
  source: string;
  children: ReactNode;
}): ReactNode {
  const label = useLabel();
  const box = useRef<HTMLDivElement>(null);
  const [isDark, setDark] = useState<boolean>();
  const [{ drawing, error }, setState] = useState<{ drawing?: Drawing; error?: string }>({});
  const needsPaper = OWN_COLOURS.test(source);
  const readTheme = (): void => setDark(box.current ? hasLightText(box.current) : false);
  useStyles(box, styles);
  useLayoutEffect(readTheme, []);
  useEffect(() => {
    if (isDark === undefined) return;
    const stopper = new AbortController();
    drawDiagram({ source, isDark: isDark && !needsPaper }, stopper.signal).then(
      (drawing) => stopper.signal.aborted || setState({ drawing }),
      (error: unknown) => stopper.signal.aborted || setState({ error: messageOf(error) }),
    );
    return () => stopper.abort();
  }, [source, isDark, needsPaper]);

  return (
    <div ref={box} className="diagram" onTransitionEnd={readTheme}>
      {drawing ? (
        <>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
          <div className={needsPaper ? "sheet paper" : "sheet"} tabIndex={0}>
            <img
              src={svgUrl(drawing.svg)}
              width={drawing.width}
              height={drawing.height}
              style={{ minWidth: drawing.width * MIN_SCALE }}
              alt={`${label("Diagram")}: ${drawing.description || source}`}
            />
          </div>
          <details>
            <summary>
              <Label>Source</Label>
            </summary>
            {children}
          </details>
        </>
      ) : (
        children
      )}
      {error && (
        <p className="note">
          <Label>This diagram cannot be drawn.</Label> {label(error)}
        </p>
      )}
    </div>
  );
}

function hasLightText(element: Element): boolean {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!canvas) return false;
  canvas.fillStyle = getComputedStyle(element).color;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.6 * green + 0.1 * blue > 140;
}
