import { CircleAlert, Download } from "lucide-react";
import { type PointerEvent, type ReactNode, useEffect, useState } from "react";
import { svgUrl } from "../../base/svg";
import type { Chart } from "../../charts/chart";
import { drawChart } from "../../charts/draw-chart";
import { asPng, onPaper } from "../../charts/paper";
import { toBytes } from "../../workspace/files";
import type { Snapshot } from "../../workspace/snapshot";
import { Button, Spinner } from "../controls";
import { download } from "../download";
import { Label, useLabel } from "../labels";
import { problemOf } from "../problem";

const NEAR_PX = 40;
const MAX_DESCRIBED = 30;
/** Any smaller and its labels cannot be read, so it scrolls instead. */
const MIN_SCALE = 0.8;

/** An SVG in an `img` takes its colour scheme from the page. */
const THEMED = "color-scheme: light dark; color: light-dark(#2b2d31, #d7d9dd)";

/** Spans, since Markdown may put it inside a paragraph. */
export default function ChartView({
  files,
  path,
  compact,
}: {
  files: Snapshot;
  path: string;
  compact?: boolean;
}): ReactNode {
  const label = useLabel();
  const [{ chart, error }, setState] = useState<{ chart?: Chart; error?: string }>({});
  useEffect(() => {
    const stopper = new AbortController();
    drawChart(files, path, stopper.signal).then(
      (chart) => setState({ chart }),
      (error: unknown) => stopper.signal.aborted || setState({ error: problemOf(error) }),
    );
    return () => stopper.abort();
  }, [files, path]);

  if (error) {
    return (
      <span className="notice failed chart-problem">
        <CircleAlert />
        <span>
          <Label>This chart cannot be drawn.</Label> <Label>{error}</Label>
        </span>
      </span>
    );
  }
  if (!chart) {
    return (
      <span className="empty">
        <Spinner />
      </span>
    );
  }
  const name = path.replace(/\.vl\.json$/i, "");
  const notes = chart.notes.flatMap(({ text, isMinor }) => (isMinor ? [] : text));
  const remarks = compact ? notes : [...chart.warnings, ...notes];
  return (
    <span className="chart">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it */}
      <span className="chart-scroller" tabIndex={0}>
        <Drawing chart={chart} name={name} />
      </span>
      <span className="actions">
        <Button
          kind="quiet"
          icon={Download}
          aria-label="Download as PNG"
          onClick={async () => download(`${name}.png`, await asPng(chart))}
        >
          PNG
        </Button>
        <Button
          kind="quiet"
          icon={Download}
          aria-label="Download as SVG"
          onClick={() => download(`${name}.svg`, toBytes(onPaper(chart)))}
        >
          SVG
        </Button>
      </span>
      {remarks.length > 0 && (
        <span className="note verbatim">{remarks.map((each) => label(each)).join("\n")}</span>
      )}
    </span>
  );
}

function Drawing({ chart, name }: { chart: Chart; name: string }): ReactNode {
  const label = useLabel();
  const { width, height, spots, title } = chart;
  const [spot, setSpot] = useState<Chart["spots"][number]>();
  const [url, setUrl] = useState<string>();
  useEffect(() => setUrl(svgUrl(chart.needsPaper ? onPaper(chart) : themed(chart))), [chart]);

  function point({ currentTarget, clientX, clientY }: PointerEvent): void {
    const box = currentTarget.getBoundingClientRect();
    const [x, y] = [
      ((clientX - box.left) * width) / box.width,
      ((clientY - box.top) * height) / box.height,
    ];
    let [nearest, least]: [typeof spot, number] = [undefined, NEAR_PX];
    for (const each of spots) {
      const distance = Math.hypot(
        Math.max(each.x1 - x, 0, x - each.x2),
        Math.max(each.y1 - y, 0, y - each.y2),
      );
      if (distance <= least) [nearest, least] = [each, distance];
    }
    setSpot(nearest);
  }

  const marks = spots.slice(0, MAX_DESCRIBED).map(({ text }) => text.replaceAll("\n", ", "));
  const across = spot ? (50 * (spot.x1 + spot.x2)) / width : 0;
  return (
    <span className="drawing" style={{ minWidth: width * MIN_SCALE }}>
      <img
        src={url}
        width={width}
        height={height}
        alt={[label(`Chart: ${title || name}`), ...marks].join(". ")}
        onPointerMove={point}
        onPointerDown={point}
        onPointerLeave={() => setSpot(undefined)}
      />
      {spot && (
        <span
          className="tip"
          style={{
            left: `${across}%`,
            top: `${(100 * spot.y1) / height}%`,
            translate: `-${across}% ${spot.y1 < height / 3 ? "12px" : "calc(-100% - 8px)"}`,
          }}
        >
          {spot.text}
        </span>
      )}
    </span>
  );
}

const themed = ({ svg }: Chart): string => svg.replace("<svg ", `<svg style="${THEMED}" `);
