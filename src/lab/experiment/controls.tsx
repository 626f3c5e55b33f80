import { type ReactNode, useId, useState } from "react";
import { Button } from "../../ui/controls";
import type { Run } from "./use-run";

const MAX_FILE_LENGTH = 20_000;

/** An experiment's switches and starter files. The file that `task` names last is shown first. */
export function Controls({ run, task = "" }: { run: Run; task?: string }): ReactNode {
  const { experiment, starterFiles, setup, change } = run;
  const paths = Object.keys(starterFiles);
  const [path = "", setPath] = useState(
    paths.toSorted((a, b) => task.lastIndexOf(b) - task.lastIndexOf(a))[0],
  );
  const id = useId();
  const { [path]: edited, ...otherEdits } = setup.edits;
  return (
    <>
      <div className="switches">
        {Object.entries(experiment.switches).map(([name, choices], index) => (
          <div key={name}>
            <label htmlFor={id + index}>{name}</label>
            <select
              id={id + index}
              value={choices[setup.chosen[name] ?? 0]}
              onChange={({ target }) =>
                change({ ...setup, chosen: { ...setup.chosen, [name]: target.selectedIndex } })
              }
            >
              {choices.map((choice) => (
                <option key={choice}>{choice}</option>
              ))}
            </select>
          </div>
        ))}
      </div>
      <div className="actions">
        <div className="tabs">
          {paths.map((each) => (
            <button
              key={each}
              type="button"
              aria-pressed={each === path}
              onClick={() => setPath(each)}
            >
              {each}
            </button>
          ))}
        </div>
        {edited !== undefined && (
          <Button kind="quiet" onClick={() => change({ ...setup, edits: otherEdits })}>
            Undo my edits
          </Button>
        )}
      </div>
      <textarea
        className="source"
        aria-label={`Text of ${path}`}
        rows={Math.min(20, (starterFiles[path] ?? "").split("\n").length + 2)}
        spellCheck={false}
        autoCapitalize="off"
        maxLength={MAX_FILE_LENGTH}
        value={edited ?? starterFiles[path]}
        onChange={({ target }) =>
          change({ ...setup, edits: { ...otherEdits, [path]: target.value } })
        }
      />
    </>
  );
}
