export type { Limits, RunResult, Sandbox, SandboxProvider } from "./sandbox/sandbox";
export type { FileChanges, FileMap } from "./workspace/files";
