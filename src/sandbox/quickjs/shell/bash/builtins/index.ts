import { joinBytes } from "../../system/bytes";
import { formatArgs } from "../../tools/printf";
import { test } from "../conditions";
import type { Builtin } from "../shell";
import { calculateEach, declare, unset } from "./declare";
import { evaluateArgs, exec, leave, leaveLoop, shift, source, trap, wait } from "./flow";
import { cd, popd, pushd } from "./folders";
import { command, compgen, hash, type, which } from "./names";
import { getopts, set, shopt } from "./options";
import { mapfile, read, setReference } from "./read";

const printf: Builtin = async (call, shell) => {
  const [option, name = "", ...args] = call.args;
  if (option === "-v") setReference(shell, name, joinBytes(formatArgs(call, args)));
  else await call.print(formatArgs(call, call.args));
};

/** Each under the names in its key. */
const BY_NAMES: Record<string, Builtin> = {
  ":": () => {},
  "[ test": test,
  ". source": source,
  "break continue": leaveLoop,
  "command builtin": command,
  "declare typeset local export readonly": declare,
  "exit return": leave,
  "mapfile readarray": mapfile,
  eval: evaluateArgs,
  let: calculateEach,
  ...{ cd, compgen, exec, getopts, popd, printf, pushd, read, set, shift, shopt },
  ...{ hash, trap, type, unset, wait, which },
};

export const builtins = new Map(
  Object.entries(BY_NAMES).flatMap(([names, builtin]) =>
    names.split(" ").map((name) => [name, builtin]),
  ),
);
