import { Check, Minus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CodeBlock } from "../../ui/code";
import { Dialog } from "../../ui/dialog";
import type { RunnerName } from "../runners/runners";
import { sourceOf } from "../runners/sources";
import { type Costs, PRIMES, PROGRAMS, type ProgramName } from "./costs";
import type { Rows } from "./measure";
import { RunnerGrid } from "./runner-grid";

interface Props {
  runners: RunnerName[];
  rows: Rows;
}

export function TradeOff(props: Props): ReactNode {
  const { runners, rows } = props;
  const [chosen, setChosen] = useState<[RunnerName, ProgramName]>();
  const failureOf = (runner: RunnerName, name: ProgramName): string | undefined =>
    rows[runner]?.costs?.programs[name];
  return (
    <>
      <div className="charts">
        <Bars {...props} of="firstStartMs" title="First start">
          To the first answer of this measurement, with any download.
        </Bars>
        <Bars {...props} of="startMs" title="Later starts">
          A fresh runner, to its answer. The median of three.
        </Bars>
        <Bars {...props} of="computeMs" title="Computing">
          Counting the primes below {PRIMES.below.toLocaleString("en")}. The median of three.
        </Bars>
      </div>
      <h3>Which ordinary programs still run</h3>
      <p className="note">
        The first table tries attacks. This one tries six harmless jobs in the same runners, so here
        “runs” is good. “Fails” is the price of isolation: the runner lacks something that the job
        needs. Choose a cell to see the program and what came of it.
      </p>
      <div className="grid-scroller">
        <RunnerGrid
          label="Ordinary programs"
          runners={runners}
          columns={PROGRAMS}
          cell={(runner, name) => {
            const failure = failureOf(runner, name);
            return (
              <button
                type="button"
                className="verdict"
                data-runs={failure === ""}
                aria-haspopup="dialog"
                onClick={() => setChosen([runner, name])}
              >
                {failure === "" ? <Check /> : failure && <Minus />}
                {failure === undefined ? "not tried" : failure ? "fails" : "runs"}
              </button>
            );
          }}
        />
      </div>
      {chosen && (
        <Dialog
          wide
          title={`${chosen[0]}: ${PROGRAMS[chosen[1]].title}`}
          onClose={() => setChosen(undefined)}
        >
          <div className="dialog-body cell-details">
            <p>
              {failureOf(...chosen) === ""
                ? `It gave the right answer, ${PROGRAMS[chosen[1]].gives}.`
                : (failureOf(...chosen) ?? "It has not been tried in this browser yet.")}
            </p>
            <CodeBlock code={sourceOf(`programs/${chosen[1]}`)} language="js" numbered />
          </div>
        </Dialog>
      )}
    </>
  );
}

function Bars({
  runners,
  rows,
  of,
  title,
  children,
}: Props & {
  of: Exclude<keyof Costs, "programs">;
  title: string;
  children: ReactNode;
}): ReactNode {
  const most = Math.max(1, ...runners.map((runner) => rows[runner]?.costs?.[of] ?? 0));
  return (
    <figure className="bars" aria-label={title}>
      <figcaption>
        <h3>{title}</h3>
        <p className="note">{children}</p>
      </figcaption>
      <dl>
        {runners.map((runner) => {
          const ms = rows[runner]?.costs?.[of];
          return (
            <div key={runner}>
              <dt>{runner}</dt>
              <dd>
                {ms !== undefined && (
                  <span className="bar" style={{ width: `${(ms / most) * 60}%` }} />
                )}
                {ms === undefined ? "not run" : ms < 1 ? "under 1 ms" : `${Math.round(ms)} ms`}
              </dd>
            </div>
          );
        })}
      </dl>
    </figure>
  );
}
