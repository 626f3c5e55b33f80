// What a sandbox takes for granted about any machine. The manual has the evidence.
import { pause, untilAborted } from "../../base/abort";
import { messageOf } from "../../base/failure";
import { type Background, type OpenPort, PREVIEW_SANDBOX } from "../background";
import type { CheckResult, RunResult, Sandbox, SandboxProvider, Work } from "../sandbox";

const CHECK_MS = 60_000;
const LONG_TEXT = "€\r\n".repeat(200_000);

export interface Bench {
  run(work: Work, options?: { signal: AbortSignal; onOutput(): void }): Promise<RunResult>;
  background: Background;
  notices: string[];
  signal: AbortSignal;
}

export function same(found: unknown, wanted: unknown): void {
  const [a, b] = [JSON.stringify(found), JSON.stringify(wanted)];
  if (a !== b) throw new Error(`Expected ${b.slice(0, 200)}, but got ${a?.slice(0, 400)}.`);
}

const summary = ({ exitCode, stdout, stderr }: RunResult): unknown => [exitCode, stdout, stderr];

const isReset = (notice: string): boolean => notice.includes("was reset");

export async function until(holds: () => boolean, signal: AbortSignal): Promise<void> {
  while (!holds()) {
    await pause(50, signal);
    signal.throwIfAborted();
  }
}

const SERVER = {
  "package.json": '{ "scripts": { "start": "node server.cjs" } }',
  "server.cjs": `require("http")
    .createServer((_, response) => response.setHeader("content-type", "text/html").end("<!doctype html><head></head><script>console.error('on purpose'); parent.postMessage('on purpose', '*')</script>"))
    .listen(process.env.PORT, () => console.log("listening"));`,
};

export type Assumptions = Record<string, (bench: Bench) => Promise<void>>;

/** Starts the job "server", whose page logs an error and posts a message, both "on purpose". */
export async function startServer({ background, signal }: Bench): Promise<OpenPort> {
  await background.applyFiles(SERVER);
  await background.startJob("server", "npm start", signal);
  const [open] = background.ports;
  if (!open) throw new Error(`No port opened. ${background.jobs[0]?.log}`);
  return open;
}

/** Has a page in a hidden frame for as long as `look` takes. */
export async function inFrame(
  { url, credentialless }: OpenPort,
  look: (frame: HTMLIFrameElement) => Promise<void>,
): Promise<void> {
  const frame = Object.assign(document.createElement("iframe"), {
    hidden: true,
    sandbox: PREVIEW_SANDBOX,
    allow: "cross-origin-isolated",
    credentialless,
    src: url,
  });
  document.body.append(frame);
  await look(frame).finally(() => frame.remove());
}

const RUNS: Assumptions = {
  async "A child of Node has separate streams and an exact exit code"({ run }) {
    same(
      summary(await run({ code: 'console.log("€"); console.error("b"); process.exitCode = 7' })),
      [7, "€\n", "b\n"],
    );
  },
  async "Processes see each other's files, and long lines cross the terminal whole"({ run }) {
    const { stdout, stderr } = await run({
      code: "process.stdout.write(await host.echo(await host.long()))",
    });
    same([stdout.length, stdout === LONG_TEXT, stderr], [LONG_TEXT.length, true, ""]);
  },
  async "The shell runs as a child with pipes, and passes on exit codes"({ run }) {
    same(summary(await run({ command: 'echo a && node -e "process.exit(3)"' })), [3, "a\n", ""]);
  },
  async "A command that reads its input gets end-of-file"({ run }) {
    const command = `node -e "process.stdin.resume().on('end', () => console.log('end'))"`;
    same(summary(await run({ command })), [0, "end\n", ""]);
  },
  async "Sizes, times and hashes show which files changed, binary ones too"({ run }) {
    await run({ code: "", files: { bytes: Uint8Array.of(0, 255) } });
    await new Promise((resolve) => setTimeout(resolve, 2100));
    await run({ code: "" });
    const { files } = await run({
      code: 'fs.writeFileSync("bytes", fs.readFileSync("bytes").reverse())',
    });
    same(files, { bytes: Uint8Array.of(255, 0) });
  },
  async "node --test runs, and fails on a failing test"({ run }) {
    const files = {
      "a.test.cjs": 'require("node:test")("fails", () => { throw new Error("on purpose"); });',
    };
    const { exitCode, stdout, stderr } = await run({ command: "node --test a.test.cjs", files });
    same([exitCode, stdout.includes("on purpose") || stderr], [1, true]);
  },
  async "npm installs a package"({ run }) {
    const install = await run({
      command: "npm install --no-audit is-number",
      files: { "package.json": "{}" },
    });
    same(install.exitCode === 0 || install.stderr, true);
    same((await run({ code: 'console.log(typeof require("is-number"))' })).stdout, "function\n");
  },
};

/** The first needs the server that one of the provider's own has started. */
const STOPS: Assumptions = {
  async "Killing a job ends what it started, and closes its port"({ background, signal }) {
    await background.stopJob("server");
    await until(() => background.ports.length === 0, signal);
  },
  async "Stopping a command ends what it started, without a reset"({ run, notices, signal }) {
    const earlier = notices.length;
    const stop = new AbortController();
    const beat = "setInterval(() => { fs.appendFileSync('beat', '.'); console.log('.'); }, 50)";
    await run(
      { command: `node -e "${beat}" && echo ended` },
      { signal: stop.signal, onOutput: () => stop.abort() },
    );
    await run({ code: "" });
    await pause(300, signal);
    same(Object.keys((await run({ code: "" })).files), []);
    same(notices.slice(earlier).filter(isReset), []);
  },
  async "The terminal takes keys and shows output"({ background, signal }) {
    let screen = "";
    const terminal = await background.openTerminal({ cols: 80, rows: 24 }, (text) => {
      screen += text;
    });
    await until(() => screen !== "", signal);
    terminal.write('node -p "6 * 707"\r');
    await until(() => screen.includes("4242"), signal);
    terminal.kill();
  },
  async "A busy loop can be killed without a reset"({ run, notices }) {
    const earlier = notices.length;
    const stop = new AbortController();
    await run(
      { code: 'console.log("busy"); for (;;);' },
      { signal: stop.signal, onOutput: () => stop.abort() },
    );
    same((await run({ code: "console.log(1)" })).stdout, "1\n");
    const stopCommand = new AbortController();
    const loop = "console.log('busy'); for (let n = 0; ; n++) fs.writeFileSync('count', String(n))";
    await run(
      { command: `node -e "${loop}" && echo ended` },
      { signal: stopCommand.signal, onOutput: () => stopCommand.abort() },
    );
    same(Object.keys((await run({ code: "" })).files), []);
    same(notices.slice(earlier).filter(isReset), []);
  },
};

export async function* checkAssumptions(
  provider: SandboxProvider,
  { starts, own }: { starts: string; own: Assumptions },
  stop: AbortSignal,
): AsyncGenerator<CheckResult> {
  const all = { ...RUNS, ...own, ...STOPS };
  const total = Object.keys(all).length + 1;
  const notices: string[] = [];
  const host = { echo: (input: unknown) => input, long: () => LONG_TEXT };
  let sandbox: Sandbox;
  try {
    sandbox = await provider.create({ host, onNotice: (text) => notices.push(text) });
  } catch (error) {
    yield { name: starts, problem: messageOf(error), total: 1 };
    return;
  }
  try {
    yield { name: starts, total };
    for (const [name, check] of Object.entries(all)) {
      const signal = AbortSignal.any([stop, AbortSignal.timeout(CHECK_MS)]);
      const run: Bench["run"] = (work, options) => sandbox.run(work, options ?? { signal });
      const checking = check({
        run,
        background: sandbox.background as Background,
        notices,
        signal,
      });
      const problem = await untilAborted(checking, signal).then(() => undefined, messageOf);
      if (stop.aborted) return;
      yield { name, problem, total };
    }
  } finally {
    await sandbox.delete();
  }
}
