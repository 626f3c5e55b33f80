// Each contestant gives a function that runs work in a new sandbox and resolves with its output.
const contestants = {
  plain: () => inWorker("quickjs-plain-worker"),
  bare: () => inWorker("quickjs-bare-worker"),
  peer: () => inWorker("quickjs-peer-worker"),
  async fumehood() {
    const provider = (await import("/lib/index.js")).quickjs();
    return async (work) => {
      const sandbox = await provider.create();
      const { stdout, stderr } = await sandbox.run(work);
      await sandbox.delete();
      return stdout + stderr;
    };
  },
};

function inWorker(name) {
  const worker = new Worker(`/bench/${name}.js`, { type: "module" });
  return (work) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => reject(new Error(message));
      worker.postMessage(work);
    });
}

let run;

/** Runs the work `count` times back to back. A page's first call also loads the contestant. */
export default async function ({ contestant, work, count }) {
  const outputs = [];
  const began = performance.now();
  run ??= await contestants[contestant]();
  while (outputs.length < count) outputs.push(await run(work));
  return { elapsed: performance.now() - began, outputs };
}
