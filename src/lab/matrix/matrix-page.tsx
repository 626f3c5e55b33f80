import { type ReactNode, useState } from "react";
import { labUrl } from "../address";
import { progress, saveProgress, useProgress } from "../progress";
import { localRunners, RUNNER_NAMES, RUNNERS } from "../runners/runners";
import { MatrixTable } from "./matrix-table";
import { measureRows, type Rows } from "./measure";
import { MeasureBar } from "./measure-bar";
import { PROBE_NAMES } from "./probes";
import { TradeOff } from "./trade-off";

/** Its row is measured on another page. */
function withWebContainer(rows: Rows): Rows {
  const { WebContainer } = progress().rows;
  return { ...rows, ...(WebContainer && { WebContainer }) };
}

export function MatrixPage(): ReactNode {
  const saved = useProgress().rows;
  const [measuring, setMeasuring] = useState<Rows>();
  const rows = measuring ? withWebContainer(measuring) : saved;
  return (
    <article className="lab-page wide">
      <h1>What does a sandbox protect?</h1>
      <p className="lead">
        Seven ways to run code that you do not trust, and seven things that such code might try.
        Your browser tries each one, on dummy secrets. The page will freeze for a moment: that is
        one of the probes.
      </p>
      <MeasureBar
        lab={labUrl()}
        total={(RUNNER_NAMES.length - 1) * PROBE_NAMES.length}
        measure={(measuring) => measureRows(localRunners(measuring.dummies), measuring)}
        onRows={setMeasuring}
        onMeasured={(measured) => saveProgress({ rows: withWebContainer(measured) })}
      />
      <MatrixTable runners={RUNNER_NAMES} rows={rows} />
      <p className="note">
        “Open” means that the code got through. Choose a cell to see its code, what came back and
        why. WebContainer has <a href="isolated/">a page of its own</a>, since it loads from
        StackBlitz.
      </p>
      <h2>The runners</h2>
      <dl className="runners">
        {RUNNER_NAMES.map((name) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{RUNNERS[name]}</dd>
          </div>
        ))}
      </dl>
      <h2>What isolation costs</h2>
      <TradeOff runners={RUNNER_NAMES} rows={rows} />
    </article>
  );
}
