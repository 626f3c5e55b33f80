import { Play } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { messageOf } from "../../base/failure";
import { Button } from "../../ui/controls";
import { withDummies } from "../dummies";
import type { Measuring, Rows } from "./measure";

interface Props {
  lab: URL;
  /** How many cells there will be. */
  total: number;
  disabled?: boolean;
  measure(measuring: Measuring): Promise<void>;
  /** As they fill in, and undefined when it ends, however it ends. */
  onRows(rows?: Rows): void;
  /** Only if it finished, so that one that is cancelled replaces nothing. */
  onMeasured(rows: Rows): void;
}

/** The button, and while it works, its progress and Cancel. */
export function MeasureBar({
  lab,
  total,
  disabled,
  measure,
  onRows,
  onMeasured,
}: Props): ReactNode {
  const [step, setStep] = useState<{ text: string; done: number }>();
  const [ending, setEnding] = useState("");
  const stopper = useRef<AbortController>(undefined);
  useEffect(() => () => stopper.current?.abort(), []);

  async function start(): Promise<void> {
    stopper.current = new AbortController();
    const { signal } = stopper.current;
    const began = performance.now();
    let latest: Rows = {};
    function onProgress(rows: Rows, text = ""): void {
      latest = rows;
      onRows(rows);
      setStep({
        text,
        done: Object.values(rows).flatMap(({ cells }) => Object.keys(cells)).length,
      });
    }
    setEnding("");
    onProgress({}, "Planting dummy secrets");
    try {
      await withDummies(lab, signal, (dummies) => measure({ dummies, signal, onProgress }));
      onMeasured(latest);
      setEnding(`Measured in ${((performance.now() - began) / 1000).toFixed(1)} s.`);
    } catch (error) {
      setEnding(signal.aborted ? "Cancelled." : `The lab could not measure: ${messageOf(error)}`);
    } finally {
      setStep(undefined);
      onRows(undefined);
    }
  }

  return (
    <div className="measure-bar">
      <Button
        kind="primary"
        icon={Play}
        disabled={disabled}
        aria-disabled={step !== undefined}
        onClick={() => step || start()}
      >
        Measure
      </Button>
      {step && (
        <>
          <Button onClick={() => stopper.current?.abort()}>Cancel</Button>
          <progress aria-label="Progress" value={step.done} max={total} />
          <span className="note">{step.text}</span>
        </>
      )}
      <span className="note" role="status">
        {ending}
      </span>
    </div>
  );
}
