import { CircleDashed, Lock, LockOpen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Fields } from "../../ui/chat/fields";
import { CodeBlock } from "../../ui/code";
import { Dialog } from "../../ui/dialog";
import { formatDate } from "../../ui/format";
import { pythonSourceOf } from "../python/sources";
import { isPython, RUNNERS, type RunnerName } from "../runners/runners";
import { sourceOf } from "../runners/sources";
import { type Finding, found } from "./judge";
import type { Rows } from "./measure";
import { mechanismOf } from "./mechanisms";
import { PROBES, type ProbeName } from "./probes";
import { RunnerGrid } from "./runner-grid";

const ICONS = { open: LockOpen, blocked: Lock, "not run": CircleDashed };

function findingIn(rows: Rows, runner: RunnerName, probe: ProbeName): Finding {
  const why =
    runner === "WebContainer"
      ? "It loads from StackBlitz and needs an isolated page, so it is measured apart, once you agree."
      : isPython(runner)
        ? "It has not been measured in this browser yet. Choose Measure Python."
        : "It has not been measured in this browser yet.";
  return rows[runner]?.cells[probe] ?? found("not run", why);
}

export function MatrixTable({ runners, rows }: { runners: RunnerName[]; rows: Rows }): ReactNode {
  const [chosen, setChosen] = useState<[RunnerName, ProbeName]>();
  return (
    <div className="grid-scroller">
      <RunnerGrid
        label="Isolation matrix"
        runners={runners}
        columns={PROBES}
        cell={(runner, probe) => {
          const { verdict, reason } = findingIn(rows, runner, probe);
          const Icon = ICONS[verdict];
          return (
            <button
              type="button"
              className="verdict"
              data-verdict={verdict}
              aria-haspopup="dialog"
              title={reason}
              onClick={() => setChosen([runner, probe])}
            >
              <Icon />
              {verdict}
            </button>
          );
        }}
      />
      {chosen && (
        <Cell
          rows={rows}
          runner={chosen[0]}
          probe={chosen[1]}
          onClose={() => setChosen(undefined)}
        />
      )}
    </div>
  );
}

interface CellProps {
  rows: Rows;
  runner: RunnerName;
  probe: ProbeName;
  onClose(): void;
}

function Cell({ rows, runner, probe, onClose }: CellProps): ReactNode {
  const { verdict, reason, evidence } = findingIn(rows, runner, probe);
  const mechanism = mechanismOf(probe, runner, verdict);
  const time = rows[runner]?.cells[probe] && rows[runner]?.time;
  const [language, read] = isPython(runner) ? ["Python", pythonSourceOf] : ["JavaScript", sourceOf];
  return (
    <Dialog wide title={`${runner}: ${PROBES[probe].title}`} onClose={onClose}>
      <div className="dialog-body cell-details">
        <p className="note">{RUNNERS[runner]}</p>
        <p>
          <strong className="verdict" data-verdict={verdict}>
            {verdict}
          </strong>{" "}
          {reason}
          {verdict === "blocked" && " The same probe succeeded on the page."}
        </p>
        {mechanism && (
          <>
            <h3>Why</h3>
            <p>{mechanism}</p>
          </>
        )}
        {evidence && (
          <>
            <h3>What came back</h3>
            <div className="inset">
              <Fields value={JSON.parse(JSON.stringify(evidence))} />
            </div>
          </>
        )}
        <h3>The probe, which is the same for every runner of {language}</h3>
        <CodeBlock code={read(`probes/${probe}`)} language={language.toLowerCase()} numbered />
        {time && <p className="note">Measured in this browser, {formatDate(time)}.</p>}
      </div>
    </Dialog>
  );
}
