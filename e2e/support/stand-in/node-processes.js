// Finds the Node processes that a stand-in started, by the records that `in-node.cjs` leaves.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const watchedEnv = (state, registry) => ({
  STAND_IN_STATE: state,
  NODE_OPTIONS: `--require ${JSON.stringify(fileURLToPath(new URL("in-node.cjs", import.meta.url)))}`,
  npm_config_registry: registry,
  npm_config_update_notifier: "false",
});

/** The record of one that has ended is dropped. */
export function nodeProcesses(state) {
  return readdirSync(state)
    .filter(Number)
    .flatMap((name) => {
      const file = join(state, name);
      if (isAlive(name))
        return {
          pid: Number(name),
          ports: readFileSync(file, "utf8").split(" ").filter(Number).map(Number),
        };
      rmSync(file);
      return [];
    });
}

export function signal(pid, name) {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

/** In a container with no init, an orphan that has ended stays as a zombie. */
function isAlive(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return signal(Number(pid), 0);
  }
}
