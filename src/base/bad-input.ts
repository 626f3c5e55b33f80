import type * as z from "zod";
import { Failure } from "./failure";

/** Its message names fields as a program does. A form words the `issues` itself. */
export class BadInput extends Failure {
  constructor(
    readonly what: string,
    readonly issues: readonly z.core.$ZodIssue[],
    more: string[] = [],
  ) {
    const problems = issues
      .map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "))
      .concat(more);
    super("bad_input", `${what} cannot be used. ${problems.join("; ")}.`);
  }
}
