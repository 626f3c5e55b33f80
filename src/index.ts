export { quickjs } from "./sandbox/quickjs";
export type { Limits, RunResult, Sandbox, SandboxProvider } from "./sandbox/sandbox";
export type { FileChanges, FileMap } from "./workspace/files";
