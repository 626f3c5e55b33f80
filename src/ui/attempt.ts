import { problemOf } from "./problem";

export type Attempt = (action: () => unknown) => Promise<boolean>;

/** Clears the last problem, shows the action's if it has one, and says whether it succeeded. */
export const attempting =
  (onProblem: (message: string | undefined) => void): Attempt =>
  async (action) => {
    onProblem(undefined);
    try {
      await action();
      return true;
    } catch (error) {
      onProblem(problemOf(error));
      return false;
    }
  };
