import { type ReactNode, useCallback } from "react";
import { type Point, pathAlong } from "../../log/fork-tree";
import type { ConversationFiles } from "../../playground";
import { Spinner } from "../controls";
import { plural } from "../format";
import { Label, useLabel } from "../labels";
import { useLoaded } from "../use-loaded";
import { describePoint, isHead, titleOf } from "./describe-point";
import { SideBySide } from "./side-by-side";

const MAX_STEPS_SHOWN = 6;

interface Props {
  files: ConversationFiles;
  /** There is none before the first point. */
  left?: Point;
  right: Point;
  /** Also show how each was reached since the two parted. */
  showWays: boolean;
}

export function Comparison({ files, left, right, showWays }: Props): ReactNode {
  const label = useLabel();
  const [from, to] = [left?.snapshot, right.snapshot];
  const { value: differences, error } = useLoaded(
    useCallback(() => files.at(from).diff(files.at(to)), [files, from, to]),
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section className="comparison" aria-label={label("Differences")} tabIndex={0}>
      {showWays && left && (
        <div className="ways">
          <Way point={left} other={right} />
          <Way point={right} other={left} />
        </div>
      )}
      {differences?.length ? (
        <SideBySide differences={differences} readObject={files.saved.readObject} />
      ) : (
        <div className="empty">
          {differences ? (
            <p>
              {showWays
                ? label("The two have the same files.")
                : label("No file changed in this step.")}
            </p>
          ) : error ? (
            <Label>{error}</Label>
          ) : (
            <Spinner />
          )}
        </div>
      )}
    </section>
  );
}

function pathTo(point: Point): Point[] {
  const path = pathAlong(point.branch);
  return path.slice(0, path.indexOf(point) + 1);
}

function Way({ point, other }: { point: Point; other: Point }): ReactNode {
  const label = useLabel();
  const shared = new Set(pathTo(other));
  const own = pathTo(point).filter((each) => !shared.has(each) && !isHead(each));
  const steps = own.length > 0 ? own.slice(-MAX_STEPS_SHOWN) : [point];
  return (
    <div>
      <h4>{titleOf(point.branch, label)}</h4>
      {own.length > steps.length && (
        <p className="note">{label(plural(own.length - steps.length, "earlier step"))}</p>
      )}
      {steps.map((step) => {
        const { icon: Icon, title } = describePoint(step, label);
        return (
          <p key={step.key}>
            <Icon />
            <span className="file-name" title={title}>
              {title}
            </span>
          </p>
        );
      })}
    </div>
  );
}
