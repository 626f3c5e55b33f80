import { Listeners } from "../base/listeners";

/** What is streaming now. It is a passing signal: the log gets the whole of it later. */
export interface Streaming {
  /** The `model_start` or `tool_start` that it follows. */
  start: number;
  text: string;
  reasoning: string;
  /** The arguments of the calls that the model is writing. */
  call: string;
  /** The end of what a run has printed. */
  output: string;
}

const MAX_OUTPUT_LENGTH = 4000;

export class Live {
  readonly onText = new Listeners<string>();
  readonly onChange = new Listeners();
  current: Streaming = nothingSince(0);

  begin(start: number): void {
    this.current = nothingSince(start);
  }

  add(part: Exclude<keyof Streaming, "start">, delta: string): void {
    const whole = this.current[part] + delta;
    this.current = {
      ...this.current,
      [part]: part === "output" ? whole.slice(-MAX_OUTPUT_LENGTH) : whole,
    };
    if (part === "text" && delta !== "") this.onText.emit(delta);
    this.onChange.emit();
  }
}

function nothingSince(start: number): Streaming {
  return { start, text: "", reasoning: "", call: "", output: "" };
}
