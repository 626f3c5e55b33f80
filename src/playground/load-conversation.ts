import { loadFailure } from "../base/failure";

let loading: Promise<typeof import("./opening")> | undefined;

/** It brings the loop, the tools and the prompts, which the first screen does without. */
export function loadConversation(): NonNullable<typeof loading> {
  loading ??= import("./opening").catch((error: unknown) => {
    loading = undefined;
    throw loadFailure(error);
  });
  return loading;
}
