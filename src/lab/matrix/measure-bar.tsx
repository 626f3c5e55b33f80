import { Play } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { messageOf } from "../../base/failure";
import { Button } from "../../ui/controls";
import { withDummies } from "../dummies";
import type { Measuring, Rows } from "./measure";

/** Some rows, and the button that measures them. */
interface Choice {
  label: string;
  /** How many cells there will be. */
  total: number;
  measure(measuring: Measuring): Promise<void>;
}

interface Props {
  lab: URL;
  choices: Choice[];
  disabled?: boolean;
  /** As they fill in, and undefined when it ends, however it ends. */
  onRows(rows?: Rows): void;
  /** Only if it finished, so that one that is cancelled replaces nothing. */
  onMeasured(rows: Rows): void;
}

/** The buttons, and while one works, its progress and Cancel. */
export function MeasureBar({ lab, choices, disabled, onRows, onMeasured }: Props): ReactNode {
  const [step, setStep] = useState<{ text: string; done: number; total: number }>();
  const [ending, setEnding] = useState("");
  const stopper = useRef<AbortController>(undefined);
  useEffect(() => () => stopper.current?.abort(), []);

  async function start({ total, measure }: Choice): Promise<void> {
    stopper.current = new AbortController();
    const { signal } = stopper.current;
    const began = performance.now();
    let latest: Rows = {};
    function onProgress(rows: Rows, text = ""): void {
      latest = rows;
      onRows(rows);
      setStep({
        text,
        total,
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
      {choices.map((choice, index) => (
        <Button
          key={choice.label}
          kind={index === 0 ? "primary" : undefined}
          icon={Play}
          disabled={disabled}
          aria-disabled={step !== undefined}
          onClick={() => step || start(choice)}
        >
          {choice.label}
        </Button>
      ))}
      {step && (
        <>
          <Button onClick={() => stopper.current?.abort()}>Cancel</Button>
          <progress aria-label="Progress" value={step.done} max={step.total} />
          <span className="note">{step.text}</span>
        </>
      )}
      <span className="note" role="status">
        {ending}
      </span>
    </div>
  );
}
