import { absentMembers, withCode } from "../errors";
import {
  constants,
  type Options,
  type OptionsOrEncoding,
  toOptions,
  toPath,
} from "../fs-arguments";
import { FileHandle, loadStreams } from "../fs-handle";
import { copy, operations } from "../fs-operations";
import { Dirent, Stats } from "../fs-stats";

type Operation = (...args: unknown[]) => unknown;

const ABSENT = "chown fchown glob link readlink readv statfs symlink".split(" ");
const WATCHING = ["watch", "watchFile"];
const PROMISIFIED = Symbol.for("nodejs.util.promisify.custom");

// Every form does its work at once, so that an error's stack leads to the caller.
function withCallback(operation: Operation) {
  const givesBuffer = [operations.read, operations.write, operations.writev].some(
    (each) => each === operation,
  );
  return (...args: unknown[]): void => {
    const callback = args.pop() as Operation;
    if (typeof callback !== "function") {
      const message =
        'The "cb" argument must be of type function. Or use the Sync or promises form.';
      throw withCode(new TypeError(message), "ERR_INVALID_ARG_TYPE");
    }
    try {
      const result = operation(...args);
      const results = givesBuffer ? [result, args[1]] : [result];
      setImmediate(callback, null, ...(result === undefined ? [] : results));
    } catch (error) {
      setImmediate(() => callback(error));
    }
  };
}

function existsSync(path: unknown): boolean {
  try {
    operations.access(path);
    return true;
  } catch {
    return false;
  }
}

/** Unlike the other forms, this one also takes a stream or another iterable. */
async function writeFile(file: unknown, data: unknown, options?: OptionsOrEncoding): Promise<void> {
  const isIterable = Symbol.asyncIterator in Object(data) || Symbol.iterator in Object(data);
  if (!isIterable || typeof data === "string" || ArrayBuffer.isView(data)) {
    return operations.writeFile(file, data, options);
  }
  operations.writeFile(file, "", options);
  const { encoding } = toOptions(options);
  for await (const chunk of data as unknown[]) operations.appendFile(file, chunk, encoding);
}

/** Unlike the synchronous form, this one waits for the filter. */
async function cp(from: unknown, to: unknown, options: Options = {}): Promise<void> {
  const copying = copy(toPath(from), toPath(to), options);
  for (let step = copying.next(); !step.done; ) step = copying.next(await step.value);
}

const { F_OK, R_OK, W_OK, X_OK } = constants;
const promises: Record<string, unknown> = {
  constants,
  ...absentMembers("fs.promises", [...ABSENT, ...WATCHING]),
};
const fs: Record<string, unknown> = {
  ...absentMembers("fs", [...ABSENT, ...ABSENT.map((name) => `${name}Sync`), ...WATCHING]),
  ...{ F_OK, R_OK, W_OK, X_OK },
  constants,
  promises,
  Dirent,
  Stats,
  existsSync,
  exists: Object.assign(
    (path: unknown, callback: Operation) => void setImmediate(callback, existsSync(path)),
    { [PROMISIFIED]: async (path: unknown) => existsSync(path) },
  ),
  createReadStream: (path: unknown, options?: object) =>
    new (loadStreams().ReadStream)(path, options),
  createWriteStream: (path: unknown, options?: object) =>
    new (loadStreams().WriteStream)(path, options),
};

for (const [name, operation] of Object.entries(operations) as [string, Operation][]) {
  fs[`${name}Sync`] = operation;
  fs[name] = withCallback(operation);
  promises[name] = async (...args: unknown[]) => operation(...args);
}
Object.assign(promises, { writeFile, cp });
fs.cp = (from: unknown, to: unknown, ...rest: unknown[]) => {
  const callback = rest.pop() as Operation;
  cp(from, to, rest[0] as Options).then(
    () => setImmediate(callback, null),
    (error) => setImmediate(callback, error),
  );
};
for (const name of ["realpath", "realpathSync"])
  Object.assign(fs[name] as object, { native: fs[name] });
for (const name of ["read", "write"] as const) {
  Object.assign(fs[name] as object, {
    [PROMISIFIED]: (fd: number, data: unknown, ...rest: unknown[]) =>
      new FileHandle(fd)[name](data, ...rest),
  });
}
promises.open = async (path: unknown, flags?: string) =>
  new FileHandle(operations.open(path, flags));

export default fs;
