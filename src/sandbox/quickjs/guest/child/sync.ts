import { Buffer } from "node:buffer";
import { call, callAndStandStill } from "../bridge";
import { viewBytes } from "../bytes";
import { withCode } from "../errors";
import { type Command, lineOf, MAX_BUFFER, requestOf, signalName, systemError } from "./request";

/** `name` is the function that the code called. */
export function spawnSync(name: string, command: Command) {
  const { input, encoding, maxBuffer = MAX_BUFFER, killSignal } = command.options;
  const request = requestOf(command, maxBuffer);
  if (input != null) request.stdio[0] = "pipe";
  const isText = encoding && encoding !== "buffer";
  const bytes =
    typeof input === "string"
      ? Buffer.from(input, isText ? (encoding as BufferEncoding) : "utf8")
      : viewBytes(input ?? new Uint8Array());

  let pid: number;
  try {
    pid = callAndStandStill("runChild", request, bytes);
  } catch (error) {
    const { code, message } = error as Error & { code?: string };
    if (code !== "ERR_NOT_IN_SANDBOX") throw error;
    const other = name === "execSync" ? "exec" : "execFile";
    const advice = `Use await util.promisify(child_process.${other})(...), which gives { stdout, stderr }, or spawn.`;
    throw withCode(new Error(`child_process.${name} cannot wait ${message}. ${advice}`), code);
  }

  const printed = (["stdout", "stderr"] as const).map((stream) => call("readChild", pid, stream));
  const { exitCode = null, problem } = call("childState", pid);
  const hasRun = problem !== "ENOENT";
  const [stdout = null, stderr = null] = printed.map(({ buffer }, index) => {
    if (!hasRun || request.stdio[index + 1] !== "pipe") return null;
    return isText ? Buffer.from(buffer).toString(encoding as BufferEncoding) : Buffer.from(buffer);
  });
  return {
    ...(problem && { error: systemError("spawnSync", problem, request.words) }),
    status: exitCode,
    signal: problem && hasRun ? signalName(killSignal) : null,
    output: hasRun ? [null, stdout, stderr] : null,
    pid: hasRun ? pid : 0,
    stdout,
    stderr,
  };
}

export function execSync(name: string, command: Command): unknown {
  const result = spawnSync(name, command);
  const { error, status, stdout, stderr } = result;
  if (!command.options.stdio && stderr?.length) process.stderr.write(stderr);
  if (!error && status === 0) return stdout;
  const message = `Command failed: ${lineOf(command)}${stderr?.length ? `\n${stderr}` : ""}`;
  const { error: _, ...details } = result;
  throw Object.assign(error ?? new Error(message), details);
}
