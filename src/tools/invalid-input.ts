import { Failure } from "../base/failure";

export function invalidInput(tool: string, problems: string[], parameters: object): Failure {
  return new Failure(
    "bad_input",
    `The input does not fit ${tool}, so nothing was done.\n${problems.join("\n")}\nIts schema is ${JSON.stringify(parameters)}`,
  );
}
