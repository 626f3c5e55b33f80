/** What a probe or a program gives back, or else how it ended. */
export interface Answer {
  got?: unknown;
  /** It looked for this, and there was none. */
  missing?: string;
  /** When it was busy, by its own clock. */
  from?: number;
  to?: number;
  error?: { name: string; message: string };
  /** The directive of a content policy that the browser says was broken. */
  violation?: string;
  stoppedBy?: string;
}

export interface Job {
  /** The path of a file that ships with the lab, such as "probes/page". Never code. */
  program: string;
  given?: Record<string, unknown>;
  /** Stop: the runner does whatever it can to end the program. */
  signal: AbortSignal;
  /** It is heard after Stop too. */
  onTick?(time: number): void;
}

export interface Runner {
  /** Each run starts fresh, except in plain Python. Rejects if the runner itself fails. */
  run(job: Job): Promise<Answer>;
}

/** For runners whose ticks come as lines of output. */
export function hearTicks(text: string, onTick: Job["onTick"]): void {
  for (const [, time] of text.matchAll(/^tick (\d+)$/gm)) onTick?.(Number(time));
}

/** Sandboxes are given its text, so it uses nothing from around it. */
export async function attempt(
  program: (given: object) => Promise<Answer>,
  given: object,
): Promise<Answer> {
  try {
    return await program(given);
  } catch (error) {
    const { name = "Error", message = String(error) } = Object(error);
    return { error: { name, message } };
  }
}
