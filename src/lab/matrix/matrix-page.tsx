import { type ReactNode, useState } from "react";
import { labUrl } from "../address";
import { progress, saveProgress, useProgress } from "../progress";
import { loadPythonRows } from "../python/load";
import { isPython, localRunners, PYTHON_NAMES, RUNNER_NAMES, RUNNERS } from "../runners/runners";
import { MatrixTable } from "./matrix-table";
import { type Measuring, measureRows, type Rows } from "./measure";
import { MeasureBar } from "./measure-bar";
import { PROBE_NAMES } from "./probes";
import { TradeOff } from "./trade-off";

const JAVASCRIPT_NAMES = RUNNER_NAMES.filter((name) => !isPython(name));

/** WebContainer's row is measured on another page. */
const LOCAL_NAMES = JAVASCRIPT_NAMES.filter((name) => name !== "WebContainer");

const CHOICES = [
  {
    label: "Measure",
    total: LOCAL_NAMES.length * PROBE_NAMES.length,
    measure: (measuring: Measuring) => measureRows(localRunners(measuring.dummies), measuring),
  },
  {
    label: "Measure Python",
    total: PYTHON_NAMES.length * PROBE_NAMES.length,
    measure: async (measuring: Measuring) => (await loadPythonRows()).measurePythonRows(measuring),
  },
];

export function MatrixPage(): ReactNode {
  const saved = useProgress().rows;
  const [measuring, setMeasuring] = useState<Rows>();
  const rows = { ...saved, ...measuring };
  return (
    <article className="lab-page wide">
      <h1>What does a sandbox protect?</h1>
      <p className="lead">
        Nine ways to run code that you do not trust, and seven things that such code might try. Your
        browser tries each one, on dummy secrets. The page will freeze for a moment: that is one of
        the probes.
      </p>
      <MeasureBar
        lab={labUrl()}
        choices={CHOICES}
        onRows={setMeasuring}
        onMeasured={(measured) => saveProgress({ rows: { ...progress().rows, ...measured } })}
      />
      <MatrixTable runners={RUNNER_NAMES} rows={rows} />
      <p className="note">
        “Open” means that the code got through. Choose a cell to see its code, what came back and
        why. WebContainer has <a href="isolated/">a page of its own</a>, since it loads from
        StackBlitz. The Python rows have their own button, since Python is a download of 13 MB.
      </p>
      <p className="note">
        Stop is the button that ends a run. For “Keep running after Stop”, the lab starts a program
        that keeps reporting in, and presses Stop. If the reports go on, the cell is “open”: you
        could not end that code.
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
      <p className="note">These programs are JavaScript, so the Python rows are left out.</p>
      <TradeOff runners={JAVASCRIPT_NAMES} rows={rows} />
    </article>
  );
}
