/** Ends an error about what QuickJS lacks. The model cannot change its sandbox. */
export const ELSEWHERE =
  "If there is no other way, ask the user to switch to a sandbox that has it, such as WebContainer.";
