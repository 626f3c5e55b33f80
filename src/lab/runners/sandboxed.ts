import type { HostFunctions, SandboxProvider } from "../../sandbox/sandbox";
import { type Answer, hearTicks, type Job, type Runner } from "./runner";
import { scriptOf } from "./sources";

/** One of Fumehood's own sandboxes for JavaScript. */
export const sandboxed = (provider: SandboxProvider, host?: HostFunctions): Runner => ({
  async run(job) {
    const code = `globalThis.require ??= require;
const extras = { tick: (time) => console.error("tick " + time), ${host ? "host" : ""} };
${scriptOf(job.program, job.given)}
console.log(JSON.stringify(answer));`;
    return runIn(provider, code, job, host);
  },
});

/** In a new sandbox. Ticks and the answer come back as lines of output. */
export async function runIn(
  provider: SandboxProvider,
  code: string,
  { signal, onTick }: Job,
  host?: HostFunctions,
): Promise<Answer> {
  const sandbox = await provider.create({ host });
  const { stoppedBy, exitCode, stdout, stderr } = await sandbox
    .run({ code }, { signal, onOutput: (text) => hearTicks(text, onTick) })
    .finally(() => sandbox.delete());
  if (stoppedBy) return { stoppedBy };
  if (exitCode !== 0) throw new Error(stderr);
  return JSON.parse(stdout) as Answer;
}
