import * as z from "zod";
import { pause } from "../base/abort";
import { Failure } from "../base/failure";
import type { Background, Job } from "../sandbox/background";
import { builtInTool, type Offer, type Tool, type ToolResult } from "./tool";

/** Time for the preview to load, so that its errors are logged before the next step. */
const PREVIEW_MS = 1500;
const LOG_LENGTH = 8000;

const name = z.string().min(1).max(40).describe('Such as "server"');

const startJob = builtInTool({
  name: "start_job",
  runsCode: true,
  description:
    "Start a command that keeps running, such as a dev server. It replaces a job of the same name. A port that it opens is shown to the user as a preview, and you are told of that page's errors. PORT is set to a free port.",
  input: z.object({ name, command: z.string() }),
  async run({ name, command }, { openBackground, signal }) {
    const background = await openBackground();
    await background.startJob(name, command, signal);
    if (background.ports.length > 0) await pause(PREVIEW_MS, signal);
    return report(background, name);
  },
});

const readJob = builtInTool({
  name: "read_job",
  description: "See whether a job is running, and the end of its log.",
  input: z.object({ name }),
  run: async ({ name }, { openBackground }) => report(await openBackground(), name),
});

const stopJob = builtInTool({
  name: "stop_job",
  description: "Stop a job.",
  input: z.object({ name }),
  async run({ name }, { openBackground }) {
    const background = await openBackground();
    await background.stopJob(name);
    return { output: `The job ${name} ${stateOf(find(background, name))}.` };
  },
});

export const jobTools = ({ sandbox }: Offer): Tool[] =>
  sandbox.background ? [startJob, readJob, stopJob] : [];

function find({ jobs }: Background, name: string): Job {
  const job = jobs.find((each) => each.name === name);
  if (job) return job;
  const names = jobs.map((each) => each.name).join(", ") || "none; jobs do not outlast a reload";
  throw new Failure("not_found", `There is no job named ${name}. The jobs are: ${names}.`);
}

function stateOf({ running, exitCode }: Job): string {
  if (running) return "is running";
  return exitCode === undefined ? "was stopped" : `ended with exit code ${exitCode}`;
}

function report(background: Background, name: string): ToolResult {
  const job = find(background, name);
  const ports = background.ports.map(({ port }) => port).join(", ") || "none";
  return {
    output: `The job ${name} ${stateOf(job)}. Open ports: ${ports}.\n[log]\n${job.log.slice(-LOG_LENGTH).toWellFormed().trim() || "(empty)"}`,
    failed: Boolean(job.exitCode),
  };
}
