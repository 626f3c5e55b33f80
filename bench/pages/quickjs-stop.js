import { quickjs } from "/lib/index.js";

const SPIN_MS = 50;

export default async function () {
  const sandbox = await quickjs().create();
  const controller = new AbortController();
  let abortedAt;
  function abort() {
    abortedAt = performance.now();
    controller.abort();
  }
  const { stoppedBy } = await sandbox.run(
    { code: "console.log('looping'); for (;;);" },
    { signal: controller.signal, onOutput: () => setTimeout(abort, SPIN_MS) },
  );
  const elapsed = performance.now() - abortedAt;
  await sandbox.delete();
  return { elapsed, stoppedBy };
}
