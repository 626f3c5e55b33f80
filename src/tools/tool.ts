import * as z from "zod";
import type { ConversationEvent, CutOff, EventOf, PlanStep } from "../log/events";
import type { ConversationState } from "../log/state";
import type { ToolSpec } from "../models/model";
import type { InstalledFiles } from "../packages/npm/installed";
import type { Background } from "../sandbox/background";
import type { RunResult, SandboxProvider, Work } from "../sandbox/sandbox";
import type { FileChanges } from "../workspace/files";
import type { Conflict } from "../workspace/merge";
import type { Snapshot } from "../workspace/snapshot";
import type { CallContext, ToolSource } from "./api";
import { invalidInput } from "./invalid-input";

// Otherwise zod compiles its parsers with `Function`, which a strict content policy forbids.
z.config({ jitless: true });

/** All that a tool can reach. */
export interface ToolContext extends CallContext {
  request: EventOf<"tool_request">;
  /** The workspace as it was when the call began. */
  files: Snapshot;
  /** The packages that its lock files have in the cache. */
  installed: InstalledFiles;
  /** The text of a workspace file, of a package's, or of an output that was too long to show. */
  readText(path: string): Promise<string>;
  runInSandbox(work: Work): Promise<RunResult>;
  /** All that is saved, with what a rewind has undone. */
  log: readonly ConversationEvent[];
  openBackground(): Promise<Background>;
  /** Longer output is cut in the middle. */
  maxOutputLength: number;
  /** The model sees what came before this event only as a summary. */
  seesFrom: number;
  /** The tool named a `risk`, and the call was allowed all the same. */
  isRiskAccepted: boolean;
}

export interface ToolResult {
  output: string;
  failed?: boolean;
  cutOff?: CutOff;
  /** The call did not run. It will if its tentative turn's work is kept. */
  postponed?: true;
  /** The harness applies these, and saves them with the result. */
  files?: FileChanges;
  /** If another agent made those changes, to files of its own. */
  madeBy?: { from: Snapshot; describe(conflict: Conflict): string };
  /** Workspace files that the model is to see. */
  pictures?: string[];
  /** An image for the model to see that is no file, such as a page of a PDF. */
  drawn?: { name: string; bytes: Uint8Array<ArrayBuffer> };
  /** Deferred tools that the model is to be shown. */
  loaded?: string[];
  plan?: PlanStep[];
  /** What code receives, if code made the call. */
  value?: unknown;
}

export interface Tool extends ToolSpec {
  /** The application or a server carries it out, so it is never run twice. Code can call it too. */
  isHost?: true;
  /** No rewind undoes what it does. */
  actsOutside?: true;
  /** It uses the sandbox, whose network decides whether it acts outside and may be run again. */
  runsCode?: true;
  /** Its code runs in the sandbox for this language, beside the conversation's own. */
  language?: "python";
  /** Calls of it that follow one another run at the same time. */
  isParallel?: true;
  needsApproval: boolean;
  /** Why a call needs approval just now, although the tool usually needs none. */
  risk?(): Promise<string | undefined>;
  /** A built-in tool that ordinary jobs never use. The model finds it with find_tools. */
  isRare?: boolean;
  /** Where a host tool comes from, if not from the application itself. */
  source?: Omit<ToolSource, "listTools">;
  /** What the user's rule for it is stored under, if not its name. */
  key?: string;
  /** Called instead of the tool in a turn whose work may be thrown away. Throws if it cannot wait. */
  postpone?(): ToolResult;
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
  python: SandboxProvider | undefined;
  /** The application allows npm's packages to be installed. */
  canInstall: boolean;
  canInstallPython: boolean;
  state: ConversationState;
}

type Declared = Pick<
  Tool,
  | "name"
  | "description"
  | "actsOutside"
  | "runsCode"
  | "language"
  | "isParallel"
  | "isRare"
  | "risk"
  | "postpone"
>;

/** Unless it runs code, it must be safe to run again after a crash. */
export function builtInTool<Schema extends z.ZodObject>({
  input: schema,
  run,
  ...declared
}: Declared & {
  input: Schema;
  run(input: z.output<Schema>, context: ToolContext): Promise<ToolResult>;
}): Tool {
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, { io: "input" });
  return {
    ...declared,
    parameters,
    needsApproval: false,
    prepare(given) {
      // Models write null for an option that they leave out.
      const present = Object.entries(given ?? {}).filter(([, value]) => value !== null);
      const { success, data, error } = schema.safeParse(Object.fromEntries(present));
      if (success) return (context) => run(data, context);
      const problems = error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
      throw invalidInput(declared.name, problems, parameters);
    },
  };
}

/** Small models put numbers in quotes. */
export const count = (description: string): z.ZodOptional<z.ZodCoercedNumber> =>
  z.coerce.number().min(0).optional().describe(description);
