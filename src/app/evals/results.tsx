import { type ReactNode, useState } from "react";
import { summaryOf } from "../../playground";
import type { RunRecord, Trial } from "../../storage/eval-records";
import { plural } from "../../ui/format";
import { TrialDetails } from "./trial-details";

export function Results({ run, trials }: { run: RunRecord; trials: readonly Trial[] }): ReactNode {
  const [open, setOpen] = useState<{ id: string; name: string; variant: number }>();
  const variants = run.variants.map((each, variant) => ({ ...each, variant }));
  const trialsOf = (variant: number, id?: string): Trial[] =>
    trials.filter((each) => each.variant === variant && (id === undefined || each.case === id));

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls sideways */}
      <section className="results" aria-label="Table of results" tabIndex={0}>
        <table aria-label="Results">
          <thead>
            <tr>
              <th scope="col">Case</th>
              {variants.map(({ variant, model, instructions }) => (
                <th key={variant} scope="col">
                  {variant + 1}. {model}
                  <span className="note" title={instructions}>
                    {instructions}
                  </span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            <tr className="total">
              <th scope="row">All cases</th>
              {variants.map(({ variant }) => (
                <td key={variant}>
                  <Score trials={trialsOf(variant)} />
                </td>
              ))}
            </tr>
            {run.cases.map(({ id, name }) => (
              <tr key={id}>
                <th scope="row">{name}</th>
                {variants.map(({ variant }) => (
                  <td key={variant}>
                    <button
                      type="button"
                      disabled={trialsOf(variant, id).length === 0}
                      aria-expanded={open?.id === id && open.variant === variant}
                      onClick={() => setOpen({ id, name, variant })}
                    >
                      <Score trials={trialsOf(variant, id)} />
                    </button>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <p className="note">
        Steps and tokens are means for one trial. Errors are left out of them, and of the rate.
        Choose a cell to see what happened.
      </p>
      {open && (
        <TrialDetails
          key={`${open.id} ${open.variant}`}
          title={`${open.name}, variant ${open.variant + 1}`}
          trials={trialsOf(open.variant, open.id)}
          onClose={() => setOpen(undefined)}
        />
      )}
    </>
  );
}

function Score({ trials }: { trials: Trial[] }): ReactNode {
  if (trials.length === 0) return <span className="note">No result</span>;
  const { passed, decided, errors, meanSteps, meanTokens } = summaryOf(trials);
  return (
    <>
      {decided > 0 && (
        <b className={passed === decided ? "passed" : passed === 0 ? "failed" : undefined}>
          {Math.round((100 * passed) / decided)}% ({passed} of {decided}){" "}
        </b>
      )}
      {errors > 0 && <b className="error">{plural(errors, "error")} </b>}
      {decided > 0 && (
        <span className="note">
          {plural(Number(meanSteps.toFixed(1)), "step")}, {plural(Math.round(meanTokens), "token")}
        </span>
      )}
    </>
  );
}
