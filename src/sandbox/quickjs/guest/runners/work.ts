/** Steps that may wait, written once for `require`, which cannot, and `import`, which can. */
export type Work<Result> = Generator<PromiseLike<unknown>, Result, unknown>;

/** Waits only if it is given a promise. */
export function* settled<Value>(value: Value | Promise<Value>): Work<Value> {
  return (value instanceof Promise ? yield value : value) as Value;
}

export function now<Result>(work: Work<Result>, name: string): Result {
  const step = work.next();
  if (step.done) return step.value;
  const message = `${name} needs top-level await, so require() cannot load it. Use import.`;
  throw Object.assign(new Error(message), { code: "ERR_REQUIRE_ASYNC_MODULE" });
}

export async function later<Result>(work: Work<Result>): Promise<Result> {
  let step = work.next();
  while (!step.done) {
    step = await step.value.then(
      (value) => work.next(value),
      (error) => work.throw(error),
    );
  }
  return step.value;
}
