import { Download } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState, useSyncExternalStore } from "react";
import * as z from "zod";
import type { ModelOptions } from "../../models/model";
import type { OpenPlayground } from "../../playground";
import { BUILT_IN_CASES, loadResultsCsv, MAX_REPEATS } from "../../playground";
import type { CaseRecord, RunRecord, TrialRecord } from "../../storage/eval-records";
import { Button, Form } from "../../ui/controls";
import { Dialog } from "../../ui/dialog";
import { download } from "../../ui/download";
import { useFormDraft } from "../../ui/drafts/use-form-draft";
import { formatDate, plural } from "../../ui/format";
import { useRecords } from "../../ui/memory/use-records";
import { problemOf } from "../../ui/problem";
import { Field } from "../settings/field";
import { chosenModel } from "../settings/models";
import { CaseList } from "./case-list";
import { Results } from "./results";
import { Variants } from "./variants";
import "./evals.css";

const STORED = {
  variants: z.array(z.object({ key: z.string(), model: z.string(), instructions: z.string() })),
  repeats: z.string(),
};

interface Props {
  playground: OpenPlayground;
  /** If a conversation is open. */
  onSaveCase?(): void;
  onClose(): void;
}

export default function EvalsDialog(props: Props): ReactNode {
  const saved = useRecords(props.playground.memory.stores, "case");
  const runs = useRecords(props.playground.memory.stores, "run");
  const allTrials = useRecords(props.playground.memory.stores, "trial");
  return (
    <Dialog title="Evals" full onClose={props.onClose}>
      {saved && runs && allTrials && <Evals {...props} {...{ saved, runs, allTrials }} />}
    </Dialog>
  );
}

/** A context window that was entered by hand is that model's alone. */
const beside = (model: ModelOptions, name: string): ModelOptions =>
  name === model.name ? model : { ...model, name, contextWindow: undefined };

function Evals({
  playground,
  saved,
  runs,
  allTrials,
  onSaveCase,
}: Props & {
  saved: readonly CaseRecord[];
  runs: readonly RunRecord[];
  allTrials: readonly TrialRecord[];
}): ReactNode {
  const { evals } = playground;
  const model = chosenModel();
  const state = useSyncExternalStore(evals.onChange.add, () => evals.state);
  // A run that ended with no result does not hide the one before it.
  const run = runs.findLast(({ id }) => state.running || allTrials.some(({ run }) => run === id));
  const trials = allTrials.flatMap((each) => (each.run === run?.id ? each.trial : []));
  const [ticked, setTicked] = useState(() => {
    const mine = [...(run?.cases ?? []), ...saved.filter(({ time }) => time > (run?.time ?? 0))];
    return (mine.length > 0 ? mine : BUILT_IN_CASES).map(({ id }) => id);
  });
  const last = run?.variants ?? [{ model: model?.name ?? "", instructions: "" }];
  const initial = {
    variants: last.map((each, index) => ({ key: String(index), ...each })),
    repeats: String(run?.repeats ?? 1),
  };
  const { fields, change } = useFormDraft("evals", initial, STORED);
  const { variants, repeats } = fields;
  const [ownProblem, setProblem] = useState<string>();
  const heading = useRef<HTMLHeadingElement>(null);
  const runId = run?.id;
  // On a phone, the results are below the cases.
  useEffect(() => {
    if (runId && state.running) heading.current?.scrollIntoView({ block: "start" });
  }, [runId, state.running]);

  const cases = [...saved, ...BUILT_IN_CASES].flatMap(({ id }) => (ticked.includes(id) ? id : []));
  const planned = cases.length * variants.length * Number(repeats);
  const total = run ? run.cases.length * run.variants.length * run.repeats : 0;
  const problem = ownProblem ?? state.problem;
  const report = (error: unknown): void => setProblem(problemOf(error));

  function start(): void {
    if (!model) return;
    setProblem(undefined);
    evals.start({
      cases,
      variants: variants.map((each) => ({ ...each, model: beside(model, each.model.trim()) })),
      repeats: Number(repeats),
      verifier: model,
    });
  }

  async function downloadResults(of: RunRecord): Promise<void> {
    const { resultsCsv } = await loadResultsCsv();
    download("evals.csv", resultsCsv(of, trials));
  }

  return (
    <Form className="evals evals-form" onSubmit={start}>
      <div className="evals-panes">
        <div>
          <CaseList
            saved={saved}
            chosen={cases}
            onChoose={setTicked}
            onDelete={(id) => evals.remove(id).catch(report)}
            onSaveCase={onSaveCase}
          />
          <Variants variants={variants} onChange={(variants) => change({ variants })} />
          <Field label="Repeats" hint="A model's answers vary, so one try says little.">
            {(control) => (
              <input
                {...control}
                type="number"
                required
                min={1}
                max={MAX_REPEATS}
                value={repeats}
                onChange={({ target }) => change({ repeats: target.value })}
              />
            )}
          </Field>
        </div>
        <section>
          <header>
            <h3 ref={heading}>Results</h3>
            {run && trials.length > 0 && (
              <Button
                kind="quiet"
                icon={Download}
                onClick={() => downloadResults(run).catch(report)}
              >
                Download CSV
              </Button>
            )}
          </header>
          <p className="note" role="status">
            {run
              ? `${trials.length} of ${plural(total, "trial")} finished. Started ${formatDate(run.time)}. Any rubric is judged by ${run.verifier}.`
              : "Run some cases to compare pass rate, steps and tokens here."}
          </p>
          {state.running && <progress aria-label="Trials" value={trials.length} max={total} />}
          {run && <Results key={run.id} run={run} trials={trials} />}
        </section>
      </div>
      {problem && (
        <p className="check-result bad" role="alert">
          {problem}
        </p>
      )}
      <footer>
        <p className="note">
          {state.running
            ? "The run goes on if you close this, but not if you close the tab."
            : model
              ? `This spends tokens: ${plural(planned, "trial")} of up to ${plural(playground.setup.limits.steps ?? 0, "step")} each, at ${model.baseURL}.${run ? " It replaces the last results." : ""}`
              : "Evals need a model. Choose one in the model settings, under the message box."}
        </p>
        {/* One button, so that it keeps the focus. It is never a submit button, or Enter in a field would spend tokens. */}
        <Button
          kind={state.running ? "plain" : "primary"}
          disabled={!state.running && (!model || cases.length === 0)}
          onClick={({ currentTarget }) =>
            state.running ? evals.stop() : currentTarget.form?.requestSubmit()
          }
        >
          {state.running ? "Stop" : "Run"}
        </Button>
      </footer>
    </Form>
  );
}
