import { faultTrial, NO_BREACHES } from "../../e2e/support/fault-trial.js";
import { PROFILES } from "../support/browser.js";

/** Twenty of each kind in all. A quarter of the last three kinds hit the runner's turn. */
const ROUND = (who) => [
  ["kill", "tab"],
  ["kill", "runner"],
  ["server", who],
  ["freeze", who],
  ["cut", who],
];
const ROW = ["tab", "runner", "tab", "tab"].flatMap(ROUND);
const ON_THREE = ["tab", "runner", "tab"].map((who) => ["leader", who]);

export const title =
  "100 faults on one server and 3 on a cluster, at random moments of shared turns";

export async function measure() {
  const trials = [true, true, false, false, false].map((inBrowser) => ({ faults: ROW, inBrowser }));
  const results = await Promise.all(
    [...trials, { faults: ON_THREE }].map((trial, at) =>
      faultTrial({ ...trial, seed: 10 + at, folder: PROFILES }),
    ),
  );
  const total = (name, key) => ({ name, value: results.reduce((sum, each) => sum + each[key], 0) });
  const none = (name, key) => {
    const breaches = results.flatMap((each, at) => each[key].map((text) => `${at}: ${text}`));
    if (breaches.length > 0) console.error(name, breaches.slice(0, 10));
    return { name, value: breaches.length, target: { atMost: NO_BREACHES[key].length } };
  };
  return [
    { name: "faults on one server", value: trials.length * ROW.length },
    { name: "leaders killed, of three nodes", value: ON_THREE.length },
    total("takeovers after a fault", "takeovers"),
    total("turns with a call of unknown outcome", "midCall"),
    total("forks that kept a tab's unsaved work", "forks"),
    total("acknowledged events", "events"),
    total("effects", "effects"),
    none("events lost", "lost"),
    none("positions written twice, or skipped", "doubled"),
    none("effects repeated", "repeated"),
    none("turns that did not finish", "unfinished"),
    none("tabs that did not end with the server's log", "astray"),
  ].map((row) => ({ ...row, unit: "" }));
}
