import { messageOf } from "../../../../base/failure";

let failedLoads = 0;

/** For a tool that is large, and so loads on first use. */
export function loadBundle<Bundle>(url: string): Promise<Bundle> {
  // A browser may remember that an address failed.
  return import(/* @vite-ignore */ `${url}#${failedLoads}`).catch((error) => {
    failedLoads++;
    throw new Error(`it did not load. Check the network. (${messageOf(error)})`);
  });
}
