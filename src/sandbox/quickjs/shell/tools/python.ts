// Python runs in a sandbox of its own, so it gets a copy of the files, and its changes are copied back.
import { WORKSPACE_ROOT } from "../../../../workspace/paths";
import { type Change, packed } from "../../../file-tree";
import { ELSEWHERE } from "../../elsewhere";
import type { Call, Tool } from "../system/call";
import { StatusError, TIMED_OUT } from "../system/endings";

const TEMPORARY = "/tmp";

const python: Tool = async (call) => {
  const { args, process, files, env } = call;
  const { run } = call.caller.machine;
  if (!run.job.hasPython)
    throw new StatusError(
      `not available in this sandbox. Use node, sed, awk or jq. ${ELSEWHERE}`,
      127,
    );
  if (args[0] === "-m" && args[1] === "pip") {
    call.status = await call.spawn(["pip", ...args.slice(2)]);
    return;
  }
  // It cannot wait for input. What it does not read stays for the commands that follow.
  const input = process.input();
  const stdin = new Uint8Array(await input.all());
  const workspace = packed(run.tree.ownBelow(""));
  const temporary = [...files.walk(TEMPORARY)]
    .slice(1)
    .map((path): Change => [path.slice(TEMPORARY.length + 1), files.get(path)]);

  const stop = new AbortController();
  const { limits } = process;
  const timer = process.atDeadline(() => stop.abort(TIMED_OUT));
  const request = { args, env, cwd: files.cwd, stdin, temporary, files: workspace.changes };
  const ending = await run.page
    .ask("python", request, {
      signal: limits.orEnded(stop.signal),
      transfer: workspace.buffers,
      onNews({ stream, bytes }) {
        try {
          process.output(stream === "stdout" ? 1 : 2).write(bytes);
          run.output.flush();
        } catch (error) {
          stop.abort(error);
        }
      },
    })
    .finally(() => {
      clearTimeout(timer);
      limits.check();
    });
  input.unread(stdin.subarray(stdin.length - ending.unread));
  apply(call, WORKSPACE_ROOT, ending.changes);
  apply(call, TEMPORARY, ending.temporary);
  run.pictures.push(...ending.pictures);
  call.status = ending.exitCode;
};

function apply({ files }: Call, root: string, changes: Change[]): void {
  for (const [inner, content] of changes) {
    const path = `${root}/${inner}`;
    const isInTheWay = content === null || files.isFolder(path) !== (content === "folder");
    if (isInTheWay && files.exists(path)) files.remove(path);
    if (content === "folder") files.makeFolders(path);
    else if (content) files.write(path, content);
  }
}

const pytest: Tool = (call) => {
  call.args = ["-m", "pytest", ...call.args];
  return python(call);
};

export const pythonTools: Record<string, Tool> = {
  python,
  python3: python,
  "python3.14": python,
  pytest,
};
