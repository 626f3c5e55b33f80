import { killTrial } from "../../e2e/support/kill-trial.js";
import { PROFILES } from "../support/browser.js";

const KILLS = 100;

export const title = `${KILLS} SIGKILLs of the whole browser, at random moments of turns with host calls`;

export async function measure() {
  const result = await killTrial({ kills: KILLS, seed: 2, folder: PROFILES });
  const none = (name, breaches) => {
    if (breaches.length > 0) console.error(name, breaches.slice(0, 10));
    return { name, value: breaches.length, target: { atMost: 0 } };
  };
  return [
    { name: "kills within a turn", value: result.midTurn },
    { name: "kills within a host call", value: result.midCall },
    { name: "acknowledged events", value: result.events },
    { name: "effects", value: result.effects },
    { name: "conversations", value: result.conversations },
    none("events lost", result.lost),
    none("effects repeated", result.repeated),
    none("turns that did not finish", result.unusable),
    none("runs whose variables and files disagreed", result.variablesLost),
  ].map((row) => ({ ...row, unit: "" }));
}
