import { Failure, messageOf } from "../../base/failure";

let failedLoads = 0;

/** For a part that is large, and so loads on first use. `what` names it in an error. */
export function loadBundle<Bundle>(url: string, what = "it"): Promise<Bundle> {
  // A browser may remember that an address failed.
  return import(/* @vite-ignore */ `${url}#${failedLoads}`).catch((error) => {
    failedLoads++;
    const message = `${what} did not load. Check the network. (${messageOf(error)})`;
    throw new Failure("not_loaded", message);
  });
}
