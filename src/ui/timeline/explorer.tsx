import { Bookmark } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { focusOnMount } from "../../base/focus";
import { type ForkTree, type Point, pathAlong } from "../../log/fork-tree";
import type { OpenConversation } from "../../playground";
import { Button } from "../controls";
import { Label, useLabel } from "../labels";
import { useDate } from "../use-date";
import { Comparison } from "./comparison";
import { describePoint } from "./describe-point";
import { Graph } from "./graph";
import { PointFiles } from "./point-files";

interface Props {
  conversation: OpenConversation;
  at?: number;
  forkTree: ForkTree;
  actions(point: Point): ReactNode;
  onMove(): void;
  onRestore(point: Point, path: string): void;
}

/** Choosing a point in the tree of forks, and looking at it. */
export function Explorer({
  forkTree,
  conversation,
  at,
  actions,
  onMove,
  onRestore,
}: Props): ReactNode {
  const label = useLabel();
  const formatDate = useDate((time) => new Date(time).toLocaleString());
  const { id, journal, files } = conversation;
  const { points } = forkTree;
  const now = forkTree.pointAt(id, journal.events.length);
  // By key, since the points are made anew as the conversation goes on.
  const [keys, setKeys] = useState<{ selected?: string; along?: string; pinned?: string }>({
    selected: at === undefined ? undefined : forkTree.pointAt(id, at)?.key,
  });
  const [tab, setTab] = useState<"files" | "changes">("files");

  const selected = points.get(keys.selected) ?? now ?? (forkTree.root.points[0] as Point);
  const pinned = points.get(keys.pinned);
  const { branch } = points.get(keys.along) ?? selected;
  const path = useMemo(() => pathAlong(branch), [branch]);
  const step = path.indexOf(selected);
  const named = [...points.values()].filter(({ names }) => names.length > 0);

  function select(point: Point | undefined, along = point): void {
    setKeys({ ...keys, selected: point?.key, along: along?.key });
    onMove();
  }

  return (
    <div className="timeline">
      <div className="timeline-side">
        {named.length > 0 && (
          <nav className="chips" aria-label={label("Named snapshots")}>
            {named.flatMap((point) =>
              [...new Set(point.names.map(({ name }) => name))].map((name) => (
                <button
                  key={point.key + name}
                  type="button"
                  className="chip"
                  onClick={() => select(point)}
                >
                  <Bookmark />
                  <span className="chip-name">{name}</span>
                </button>
              )),
            )}
          </nav>
        )}
        <Graph
          root={forkTree.root}
          selected={selected}
          now={now}
          pinned={pinned}
          onSelect={select}
        />
      </div>

      <section className="timeline-point" aria-label={label("Selected point")}>
        <header>
          <h3>{describePoint(selected, label).title}</h3>
          <label className="scrubber">
            <input
              ref={focusOnMount}
              type="range"
              aria-label={label("Step")}
              aria-valuetext={describePoint(selected, label).title}
              max={path.length - 1}
              value={step}
              onChange={({ target }) => select(path[target.valueAsNumber], branch.points[0])}
            />
            <span className="note">{formatDate(selected.event.time)}</span>
          </label>
          {actions(selected)}
        </header>
        <div className="timeline-tabs">
          <div className="tabs">
            <button type="button" aria-pressed={tab === "files"} onClick={() => setTab("files")}>
              <Label>Files</Label>
            </button>
            <button
              type="button"
              aria-pressed={tab === "changes"}
              onClick={() => setTab("changes")}
            >
              {pinned ? label("Comparison") : label("Changes")}
            </button>
          </div>
          <Button
            kind="quiet"
            onClick={() => {
              setKeys({ ...keys, pinned: pinned ? undefined : selected.key });
              setTab("changes");
            }}
          >
            {pinned ? "Stop comparing" : "Compare with another point"}
          </Button>
        </div>
        {tab === "files" && (
          <PointFiles
            snapshot={files.at(selected.snapshot)}
            onRestore={
              selected.inLogsOf.includes(id) ? (path) => onRestore(selected, path) : undefined
            }
          />
        )}
        {tab === "changes" &&
          (pinned === selected ? (
            <div className="empty">
              <p>
                <Label>Choose any other point, in any fork.</Label>
              </p>
            </div>
          ) : (
            <Comparison
              files={files}
              left={pinned ?? path[step - 1]}
              right={selected}
              showWays={Boolean(pinned)}
            />
          ))}
      </section>
    </div>
  );
}
