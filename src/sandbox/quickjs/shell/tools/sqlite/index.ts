// The `sqlite3` program's options, modes and dot commands, around the real library.
import type { Tool } from "../../system/call";
import { Jump, unsupported } from "../../system/endings";
import { commandList, runPart, runScript, setMode, versionOf } from "./commands";
import { MODES } from "./modes";
import { Session } from "./session";

const FLAG_MODES = MODES.filter((mode) => mode !== "insert" && mode !== "qbox");
const TEXTS = { separator: "separator", newline: "newline", nullvalue: "nullText" } as const;
const OPTIONS = [
  ...FLAG_MODES,
  ..."header noheader separator newline nullvalue cmd init bail batch echo readonly version".split(
    " ",
  ),
];
const USAGE = `Usage: sqlite3 [OPTIONS] [FILE [SQL...]]. The options are -${OPTIONS.join(", -")}.`;

async function run(session: Session): Promise<number> {
  const { call, style, flags } = session;
  const args = [...call.args];
  const [words, first]: [string[], string[]] = [[], []];
  for (let arg = args.shift(); arg !== undefined; arg = args.shift()) {
    const option = /^--?([\w-]+)$/.exec(arg)?.[1];
    const value = () => {
      if (args.length === 0) throw new Error(`missing argument to ${arg}`);
      return String(args.shift());
    };
    if (arg === "--") words.push(...args.splice(0));
    else if (!option) words.push(arg);
    else if (FLAG_MODES.includes(option)) {
      // Unlike `.mode`, most options leave the separators alone.
      if (option === "csv") Object.assign(style, { mode: option, separator: "," });
      else if (option === "list") style.mode = option;
      else setMode(session, option);
    } else if (/^(no)?headers?$/.test(option)) {
      style.hasHeader = !option.startsWith("no");
      session.isHeaderChosen = true;
    } else if (Object.hasOwn(TEXTS, option)) style[TEXTS[option as keyof typeof TEXTS]] = value();
    else if (option === "cmd") first.push(value());
    else if (option === "init") first.unshift(`.read ${JSON.stringify(value())}`);
    else if (option === "bail" || option === "echo") flags[option] = true;
    else if (option === "readonly") session.isReadOnly = true;
    else if (option === "version" || option === "help") {
      await call.print(
        option === "help" ? `${USAGE}\n${commandList()}\n` : `${versionOf(session)}\n`,
      );
      return 0;
    } else if (option !== "batch") throw unsupported(arg, USAGE);
  }
  session.path = words.shift() ?? session.path;

  for (const text of first) {
    const status = await runPart(session, text);
    if (status !== 0 && flags.bail) return status;
  }
  for (const text of words) {
    const status = await runPart(session, text);
    if (status !== 0) return status;
  }
  return words.length > 0 || (await runScript(session, await call.text())) ? 0 : 1;
}

export const sqlite3: Tool = async (call) => {
  const session = new Session(call, await call.caller.machine.sqlite());
  try {
    call.status = await run(session);
  } catch (error) {
    if (!(error instanceof Jump && error.kind === "exit")) throw error;
    call.status = error.value;
  } finally {
    session.close();
  }
};
