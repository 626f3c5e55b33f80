import { constants, operations } from "../fs-operations";

type Operation = (...args: unknown[]) => unknown;

// Every form does its work at once, so that an error's stack leads to the caller.
function withCallback(operation: Operation) {
  return (...args: unknown[]): void => {
    const callback = args.pop() as Operation;
    if (typeof callback !== "function") {
      const message =
        'The "cb" argument must be of type function. Or use the Sync or promises form.';
      throw Object.assign(new TypeError(message), { code: "ERR_INVALID_ARG_TYPE" });
    }
    try {
      const result = operation(...args);
      setImmediate(() => (result === undefined ? callback(null) : callback(null, result)));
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

const promises: Record<string, unknown> = { constants };
const fs: Record<string, unknown> = { constants, promises, existsSync };

for (const [name, operation] of Object.entries(operations) as [string, Operation][]) {
  fs[`${name}Sync`] = operation;
  fs[name] = withCallback(operation);
  promises[name] = async (...args: unknown[]) => operation(...args);
}

export default fs;
