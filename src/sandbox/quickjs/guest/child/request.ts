// Node's many ways to name a command and its options, as one request.
import { resolve } from "node:path";
import type { ChildRequest, Stdio } from "../../child-calls";
import { call } from "../bridge";
import { absentError, invalidArgument } from "../errors";

export interface Options {
  cwd?: string | URL;
  env?: Record<string, unknown>;
  shell?: boolean | string;
  stdio?: unknown;
  input?: unknown;
  encoding?: string | null;
  timeout?: number;
  maxBuffer?: number;
  killSignal?: string | number;
  signal?: AbortSignal;
  detached?: boolean;
}

export type Callback = (error: Error | null, stdout: unknown, stderr: unknown) => void;

export interface Command {
  file: string;
  args: string[];
  options: Options;
  callback?: Callback;
}

export const MAX_BUFFER = 1024 * 1024;

/** Reads `(file, args?, options?, callback?)`. */
export function commandOf([file, ...rest]: unknown[], defaults?: Options): Command {
  if (typeof file !== "string" || !file) throw invalidArgument("file", "string", file);
  const given = rest.find((item) => item && typeof item === "object" && !Array.isArray(item));
  const options: Options = { ...defaults, ...(given as Options) };
  return {
    file,
    args: rest.find(Array.isArray)?.map(String) ?? [],
    options: { ...options, shell: options.shell || defaults?.shell },
    callback: rest.find((item) => typeof item === "function") as Callback | undefined,
  };
}

export const lineOf = ({ file, args }: Command): string => [file, ...args].join(" ");

function stdioOf(given: unknown, descriptor: number): Stdio {
  if (given == null || given === "pipe" || given === "overlapped") return "pipe";
  if (given === "ignore") return given;
  if ([given, Object(given).fd].includes(descriptor) || given === "inherit") return "inherit";
  throw absentError(`A child's stdio other than "pipe", "inherit" or "ignore"`);
}

export function requestOf(command: Command, maxBytes = 0): ChildRequest {
  const { shell, cwd = ".", env, stdio, timeout, detached } = command.options;
  if (detached) throw absentError("A detached child process");
  const modes = Array.isArray(stdio) ? stdio : [stdio, stdio, stdio];
  if (modes.slice(3).some((mode) => mode != null && mode !== "ignore"))
    throw absentError("A child's IPC channel or fourth stream");
  const folder = typeof cwd === "object" && cwd ? decodeURIComponent(cwd.pathname) : cwd;
  const variables = Object.entries(env ?? process.env).filter(([, value]) => value !== undefined);
  return {
    words: shell
      ? [shell === true ? "/bin/sh" : shell, "-c", lineOf(command)]
      : [command.file, ...command.args],
    cwd: resolve(call("cwd"), folder || "."),
    env: Object.fromEntries(variables.map(([name, value]) => [name, `${value}`])),
    stdio: [stdioOf(modes[0], 0), stdioOf(modes[1], 1), stdioOf(modes[2], 2)],
    timeoutMs: timeout ?? 0,
    maxBytes: Number.isFinite(maxBytes) ? maxBytes : 0,
  };
}

const SIGNALS: Record<string, string> = { 1: "SIGHUP", 2: "SIGINT", 9: "SIGKILL", 15: "SIGTERM" };

export const signalName = (signal: string | number = "SIGTERM"): string =>
  SIGNALS[signal] ?? `${signal}`;

const ERRNO = { ENOENT: -2, ENOBUFS: -105, ETIMEDOUT: -110 };

export function systemError(name: string, code: keyof typeof ERRNO, words: string[]): Error {
  const [path, ...spawnargs] = words;
  const syscall = `${name} ${path}`;
  const details = { errno: ERRNO[code], code, syscall, path, spawnargs };
  return Object.assign(new Error(`${syscall} ${code}`), details);
}
