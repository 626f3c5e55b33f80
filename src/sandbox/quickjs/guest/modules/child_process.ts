import { Buffer } from "node:buffer";
import { ChildProcess } from "../child/child-process";
import { type Command, commandOf, lineOf, MAX_BUFFER } from "../child/request";
import { execSync, spawnSync } from "../child/sync";
import { absent, withCode } from "../errors";

const IN_SHELL = { shell: true };

/** Runs a command, and hands all that it printed to the callback. */
function collect(command: Command): ChildProcess {
  const { encoding = "utf8", maxBuffer = MAX_BUFFER, killSignal } = command.options;
  const child = new ChildProcess({ ...command, options: { ...command.options, stdio: "pipe" } });
  const isText = Buffer.isEncoding(encoding ?? "");
  // Made now, while the stack still leads to the caller.
  const failure = new Error("");
  let error: Error | undefined;

  const readers = (["stdout", "stderr"] as const).map((name) => {
    const chunks: (string | Buffer)[] = [];
    let room = maxBuffer;
    if (isText) child[name]?.setEncoding(encoding as BufferEncoding);
    child[name]?.on("data", (chunk: string | Buffer) => {
      chunks.push(chunk.slice(0, Math.max(room, 0)));
      room -= Buffer.byteLength(chunk, encoding as BufferEncoding);
      if (room >= 0) return;
      const tooLong = new RangeError(`${name} maxBuffer length exceeded`);
      error ??= withCode(tooLong, "ERR_CHILD_PROCESS_STDIO_MAXBUFFER");
      child.kill(killSignal);
    });
    return () => (isText ? chunks.join("") : Buffer.concat(chunks as Buffer[]));
  });

  child.on("error", (reason: Error) => {
    error ??= reason;
  });
  return child.on("close", (code: number | null, signal: string | null) => {
    const [stdout, stderr] = readers.map((read) => read());
    const cmd = lineOf(command);
    const message = `Command failed: ${cmd}\n${stderr}`;
    if (code !== 0)
      error ??= Object.assign(failure, { message, code, killed: child.killed, signal });
    command.callback?.(error ? Object.assign(error, { cmd }) : null, stdout, stderr);
  });
}

function promisable(start: (...args: unknown[]) => ChildProcess) {
  function promised(...args: unknown[]) {
    const { promise, resolve, reject } = Promise.withResolvers();
    const child = start(...args, (error: Error | null, stdout: unknown, stderr: unknown) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr }),
    );
    return Object.assign(promise, { child });
  }
  return Object.defineProperty(start, Symbol.for("nodejs.util.promisify.custom"), {
    value: promised,
  });
}

export default {
  ChildProcess,
  exec: promisable((...args) => collect(commandOf(args, IN_SHELL))),
  execFile: promisable((...args) => collect(commandOf(args))),
  spawn: (...args: unknown[]) => new ChildProcess(commandOf(args)),
  execSync: (...args: unknown[]) => execSync("execSync", commandOf(args, IN_SHELL)),
  execFileSync: (...args: unknown[]) => execSync("execFileSync", commandOf(args)),
  spawnSync: (...args: unknown[]) => spawnSync("spawnSync", commandOf(args)),
  fork: absent("child_process.fork"),
};
