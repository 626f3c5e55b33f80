import type { Command } from "just-bash/browser";
import { watchAwkArrays } from "./limits";
import { wrapTool } from "./tool";

/** A string, a regular expression (a slash after a value divides), a comment, a word or a sign. */
const TOKEN =
  /"(?:\\.|[^"\\])*"|\/(?<![\w)\]"+.-][ \t]*\/)(?:\\.|[^/\\\n])*\/|#[^\n]*|\w+|>[>=]?|\\\n|,\s*|./gs;

export function awkCommand(memoryBytes: number, onExcess: () => void): Command {
  return wrapTool("awk", (args, original) => {
    const program = args.findIndex(
      (arg, index) => !arg.startsWith("-") && !/^-[Fvf]$/.test(args[index - 1] ?? ""),
    );
    const mended = args.map((arg, index) => (index === program ? bracketTargets(arg) : arg));
    const stopWatching = watchAwkArrays(memoryBytes, onExcess);
    return original(mended).finally(stopWatching);
  });
}

/** just-bash's awk ends the file's name in `print > $1 ".out"` after `$1`, unless it is in brackets. */
function bracketTargets(program: string): string {
  let place: "elsewhere" | "print" | "target" = "elsewhere";
  let depth = 0;
  return program.replace(TOKEN, (token) => {
    if (token === "(" || token === "[") depth++;
    else if (token === ")" || token === "]") depth--;
    else if (token === "print" || token === "printf") place = "print";
    else if (place === "print" && depth === 0 && /^>>?$/.test(token)) {
      place = "target";
      return `${token}(`;
    } else if (/^[;}\n#]/.test(token)) {
      const closing = place === "target" ? ")" : "";
      place = "elsewhere";
      return closing + token;
    }
    return token;
  });
}
