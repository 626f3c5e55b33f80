// just-bash's sed reads all input as UTF-8, so this keeps it from writing back what it misread.
import { Buffer } from "buffer/";
import type { ExecResult, ResolvedCommandContext } from "just-bash/browser";
import { readOptions } from "./options";
import { mendScript } from "./sed-script";
import { type Original, readOperand, wrapTool } from "./tool";

const NOT_TEXT = "is not UTF-8, and this sed would damage it. Edit it as a Buffer with node.";

export const sedCommand = wrapTool("sed", async (args, original, context) => {
  const { options, operands: files } = readOptions(args, "ef", "i");
  const scripts: string[] = [];
  const flags: string[] = [];
  let suffix: string | undefined;
  for (const [name, value = ""] of options) {
    if (name === "-e" || name === "--expression") scripts.push(value);
    else if (name === "-f") scripts.push((await readOperand(context, value)).toString());
    else if (name === "-i" || name === "--in-place") suffix = value;
    else flags.push(name);
  }
  if (scripts.length === 0) scripts.push(...files.splice(0, 1));
  if (scripts.length === 0) return original(flags);
  const script = mendScript(scripts.join("\n"));
  const sed: Original = (inputs) =>
    original([...flags, "-e", script, ...inputs.map((file) => file.replace(/^-(?=.)/, "./-"))]);
  return suffix === undefined ? filter(sed, files, context) : edit(sed, files, suffix, context);
});

async function filter(
  sed: Original,
  files: string[],
  context: ResolvedCommandContext,
): Promise<ExecResult> {
  const result = await sed(files);
  // What it misreads never comes out as ASCII.
  if (!/\P{ASCII}/u.test(result.stdout)) return result;
  for (const file of files.length > 0 ? files : ["-"]) {
    if (!isUtf8(await readOperand(context, file)))
      throw new Error(`${file === "-" ? "the input" : file} ${NOT_TEXT}`);
  }
  return result;
}

async function edit(
  sed: Original,
  files: string[],
  suffix: string,
  context: ResolvedCommandContext,
): Promise<ExecResult> {
  if (files.length === 0) throw new Error("no input files");
  if (/[*/]/.test(suffix)) throw new Error("-i takes only a plain suffix, as in -i.bak.");
  const { fs, cwd } = context;
  let stderr = "";
  for (const file of files) {
    const result = await sed([file]);
    if (result.exitCode !== 0) return { ...result, stderr: stderr + result.stderr };
    const bytes = await readOperand(context, file);
    const hasChanged = result.stdout !== bytes.toString();
    if (hasChanged && !isUtf8(bytes)) {
      stderr += `sed: ${file} ${NOT_TEXT}\n`;
      continue;
    }
    if (suffix) await fs.writeFile(fs.resolvePath(cwd, file + suffix), new Uint8Array(bytes));
    if (hasChanged) await fs.writeFile(fs.resolvePath(cwd, file), result.stdout);
  }
  return { exitCode: stderr ? 1 : 0, stdout: "", stderr };
}

function isUtf8(bytes: Buffer): boolean {
  return Buffer.from(bytes.toString()).equals(bytes);
}
