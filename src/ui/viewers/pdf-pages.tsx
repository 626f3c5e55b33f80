import { type ReactNode, useDeferredValue, useEffect, useRef, useState } from "react";
import type { DrawnPage, PlacedText } from "../../documents/pdf/protocol";
import type { OpenPdf } from "../../documents/read";
import { Spinner } from "../controls";
import { Label, useLabel } from "../labels";
import { problemOf } from "../problem";
import { Picture } from "./image-view";
import { LazyList } from "./lazy-list";

/** In pixels. The least leaves room to zoom in on a phone. */
const [MIN_SIDE, MAX_SIDE] = [1500, 2600];
/** A map may have more labels than the page can lay out at once. */
const MAX_PLACED = 600;

export const PdfPages = ({ pdf }: { pdf: OpenPdf }): ReactNode => (
  <LazyList count={pdf.pages} shape={pdf.shape}>
    {(index) => <Page pdf={pdf} number={index + 1} />}
  </LazyList>
);

function Page({ pdf, number }: { pdf: OpenPdf; number: number }): ReactNode {
  const sheet = useRef<HTMLDivElement>(null);
  const [{ drawn, error }, setState] = useState<{ drawn?: DrawnPage; error?: string }>({});
  useEffect(() => {
    const stop = new AbortController();
    const wanted = ((sheet.current?.offsetWidth ?? 0) * devicePixelRatio) / Math.min(1, pdf.shape);
    pdf.draw(number, Math.min(MAX_SIDE, Math.max(MIN_SIDE, wanted)), stop.signal).then(
      (drawn) => setState({ drawn }),
      (error: unknown) => stop.signal.aborted || setState({ error: problemOf(error) }),
    );
    return () => stop.abort();
  }, [pdf, number]);
  const name = `${useLabel()("Page")} ${number} / ${pdf.pages}`;
  const placed = useDeferredValue(drawn?.placed);
  return (
    <figure className="pdf-page" aria-label={name}>
      <div ref={sheet} className="sheet" style={{ aspectRatio: `${drawn?.shape ?? pdf.shape}` }}>
        {drawn ? (
          <Picture
            path={`${name}.png`}
            bytes={drawn.png}
            alt={drawn.placed.length > 0 ? "" : name}
          />
        ) : (
          <div className="empty">{error ? <Label>{error}</Label> : <Spinner />}</div>
        )}
        {placed && <TextLayer placed={placed} />}
      </div>
      {drawn && drawn.remarks.length > 0 && <p className="remarks">{drawn.remarks.join("\n")}</p>}
      <figcaption>{name}</figcaption>
    </figure>
  );
}

/** Clear text over the image, to select and for screen readers. */
function TextLayer({ placed }: { placed: PlacedText[] }): ReactNode {
  const rest = placed.slice(MAX_PLACED).map(({ text }) => text);
  return (
    <div className="text-layer">
      {placed.slice(0, MAX_PLACED).map(({ text, x, y, width, size, angle }, index) => (
        <span
          key={index}
          style={{
            left: `${x * 100}cqw`,
            top: `${(y - size) * 100}cqw`,
            fontSize: `${size * 100}cqw`,
            transform: `rotate(${angle}rad) scaleX(${width / size / widthInEms(text)})`,
          }}
        >
          {`${text}\n`}
        </span>
      ))}
      {rest.length > 0 && <span className="rest">{rest.join(" ")}</span>}
    </div>
  );
}

let ruler: OffscreenCanvasRenderingContext2D | null = null;

function widthInEms(text: string): number {
  ruler ??= new OffscreenCanvas(1, 1).getContext("2d");
  // A canvas starts with 10px sans-serif.
  return (ruler?.measureText(text).width || 10) / 10;
}
