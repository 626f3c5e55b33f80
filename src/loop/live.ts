import { Listeners } from "../base/listeners";
import type { Answer, Sender } from "../log/events";
import type { Delta } from "../storage/storage";

/** What is streaming now. It is not stored: the log gets the whole of it later. */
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
  /** Only what streams in this tab. */
  readonly onDelta = new Listeners<Delta>();
  readonly onChange = new Listeners();
  current: Streaming = nothingSince(0);
  /** The call that this tab is asking about. `answer` appends the approval. */
  question: { request: number; answer(answer: Answer, sender?: Sender): void } | undefined;

  nextChange(): Promise<void> {
    return new Promise((resolve) => {
      const stop = this.onChange.add(() => resolve(stop()));
    });
  }

  begin(start: number): void {
    this.current = nothingSince(start);
  }

  add(part: Delta["part"], text: string): void {
    const delta = { start: this.current.start, part, text };
    this.onDelta.emit(delta);
    this.follow(delta);
  }

  follow({ start, part, text }: Delta): void {
    if (start !== this.current.start) this.begin(start);
    const whole = this.current[part] + text;
    this.current = {
      ...this.current,
      [part]: part === "output" ? whole.slice(-MAX_OUTPUT_LENGTH) : whole,
    };
    if (part === "text" && text !== "") this.onText.emit(text);
    this.onChange.emit();
  }
}

function nothingSince(start: number): Streaming {
  return { start, text: "", reasoning: "", call: "", output: "" };
}
