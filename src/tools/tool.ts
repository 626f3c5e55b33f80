import * as z from "zod";
import { Failure } from "../base/failure";
import type { ConversationEvent, CutOff, EventOf, PlanStep } from "../log/events";
import type { ConversationState } from "../log/state";
import type { ToolSpec } from "../models/model";
import type { Background } from "../sandbox/background";
import type { RunResult, SandboxProvider, Work } from "../sandbox/sandbox";
import type { FileChanges } from "../workspace/files";
import type { Conflict } from "../workspace/merge";
import type { Snapshot } from "../workspace/snapshot";
import type { CallContext, ToolSource } from "./api";

// Otherwise zod compiles its parsers with `Function`, which a strict content policy forbids.
z.config({ jitless: true });

/** All that a tool can reach. */
export interface ToolContext extends CallContext {
  request: EventOf<"tool_request">;
  /** The workspace as it was when the call began. */
  files: Snapshot;
  /** The text of a workspace file, or of an output that was too long to show. */
  readText(path: string): Promise<string>;
  runInSandbox(work: Work): Promise<RunResult>;
  /** All that is saved, with what a rewind has undone. */
  log: readonly ConversationEvent[];
  openBackground(): Promise<Background>;
  /** Longer output is cut in the middle. */
  maxOutputLength: number;
  /** The model sees what came before this event only as a summary. */
  seesFrom: number;
}

export interface ToolResult {
  output: string;
  failed?: boolean;
  cutOff?: CutOff;
  /** The call was put off until its tentative turn's work is kept. */
  deferred?: true;
  /** The harness applies these, and saves them with the result. */
  files?: FileChanges;
  /** If another agent made those changes, to files of its own. */
  madeBy?: { from: Snapshot; describe(conflict: Conflict): string };
  /** Workspace files that the model is to see. */
  pictures?: string[];
  /** Deferred tools that the model is to be shown. */
  loaded?: string[];
  plan?: PlanStep[];
  /** What code receives, if code made the call. */
  value?: unknown;
}

export interface Tool extends ToolSpec {
  /**
   * "host" tools act outside the harness, so they are never run twice. Code can call them too.
   * What "memory" tools change, no rewind undoes. "children" tools run side by side.
   * "agent" tools are for changing the agent itself.
   */
  reach: "workspace" | "sandbox" | "memory" | "children" | "agent" | "host";
  needsApproval: boolean;
  /** A built-in tool that ordinary jobs never use. The model finds it with find_tools. */
  isRare?: boolean;
  /** Where a host tool comes from, if not from the application itself. */
  source?: Omit<ToolSource, "listTools">;
  /** What the user's rule for it is stored under, if not its name. */
  key?: string;
  /** Takes its place in a turn whose work may be thrown away. It throws if the call cannot wait. */
  defer?(): ToolResult;
  /** Checks the input and gives the work to do. Throws an error that the model can act on. */
  prepare(input: unknown): Run | Promise<Run>;
}

type Run = (context: ToolContext) => Promise<ToolResult>;

/** What decides which built-in tools there are, and how they describe themselves. */
export interface Offer {
  sandbox: SandboxProvider;
  /** Those that the model is shown from the start. */
  hostTools: readonly Tool[];
  isSmall: boolean;
  state: ConversationState;
}

export function builtInTool<Schema extends z.ZodObject>(definition: {
  name: string;
  description: string;
  reach?: Exclude<Tool["reach"], "host">;
  isRare?: boolean;
  defer?: Tool["defer"];
  input: Schema;
  run(input: z.output<Schema>, context: ToolContext): Promise<ToolResult>;
}): Tool {
  const { name, description, reach = "workspace", isRare, defer, input: schema, run } = definition;
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, { io: "input" });
  return {
    name,
    description,
    parameters,
    reach,
    needsApproval: false,
    isRare,
    defer,
    prepare(given) {
      // Models write null for an option that they leave out.
      const present = Object.entries(given ?? {}).filter(([, value]) => value !== null);
      const { success, data, error } = schema.safeParse(Object.fromEntries(present));
      if (success) return (context) => run(data, context);
      const problems = error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
      throw invalidInput(name, problems, parameters);
    },
  };
}

/** Small models put numbers in quotes. */
export const count = (description: string): z.ZodOptional<z.ZodCoercedNumber> =>
  z.coerce.number().min(0).optional().describe(description);

export function invalidInput(tool: string, problems: string[], parameters: object): Failure {
  return new Failure(
    "bad_input",
    `The input does not fit ${tool}, so nothing was done.\n${problems.join("\n")}\nIts schema is ${JSON.stringify(parameters)}`,
  );
}
