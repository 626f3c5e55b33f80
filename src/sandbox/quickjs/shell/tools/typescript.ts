// TypeScript's programs that need more of Node than there is, or native code.
import type { Call, Tool } from "../system/call";
import { unsupported } from "../system/endings";
import { readManifest, textOf } from "./npm/project";

const UNCHECKED = /^(-T|--transpile-?only|--swc)$/i;
const NEEDLESS = /^(--(esm|files|no-cache|prefer-ts-exts)|tsconfig-paths\/register)$/;
const COMPILER = /^(.*\/node_modules)\/(\.bin|typescript\/bin)\/tsc$/;

/** `node` runs TypeScript itself. */
const viaNode: Tool = async (call) => {
  const rest = [...call.args];
  if (rest[0] === "watch") throw unsupported("watch", "Run the file once.");
  let isChecked = call.name === "ts-node";
  const options: string[] = [];
  while (rest[0]?.startsWith("-")) {
    const option = rest.shift() as string;
    if (UNCHECKED.test(option)) isChecked = false;
    else if (/^(-r|--require)$/.test(option) && NEEDLESS.test(`${rest[0]}`)) rest.shift();
    else if (!NEEDLESS.test(option)) options.push(option);
  }
  if (isChecked) call.process.complain("ts-node: types are not checked here. Run tsc for that.");
  call.status = await call.spawn(["node", ...options, ...rest]);
};

export const typescriptTools: Record<string, Tool> = { tsx: viaNode, "ts-node": viaNode };

/** The command to run in place of `file`, if that only starts TypeScript's native compiler. */
export function inPlaceOfNativeCompiler(file: string, call: Call): string[] | undefined {
  const [, packages] = COMPILER.exec(file) ?? [];
  if (!packages || !textOf(call.files, `${packages}/typescript/package.json`)) return undefined;
  const { version = "" } = readManifest(call.files, `${packages}/typescript`);
  if (!(Number.parseInt(version, 10) >= 7)) return undefined;
  call.process.complain(`tsc: TypeScript ${version} is native code, so version 6 runs instead.`);
  return ["npx", "-p", "typescript@6", "tsc"];
}
