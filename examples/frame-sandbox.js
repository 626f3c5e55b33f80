// A sandbox provider with only the required members. Each run gets a worker inside a sandboxed
// frame, whose policy blocks web requests. It has no limits on time or memory, and no shell.
//
//   openPlayground({ model, sandboxes: [frameSandbox] })

const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; worker-src blob:";

/** Runs in the worker. */
function guest() {
  self.onmessage = async ({ data: { code, files, hostNames }, ports: [page] }) => {
    const print =
      (stream) =>
      (...values) =>
        page.postMessage({ stream, text: `${values.join(" ")}\n` });
    const callHost = (name) => (input) =>
      new Promise((resolve, reject) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = ({ data }) =>
          "error" in data ? reject(new Error(data.error)) : resolve(data.value);
        page.postMessage({ name, input }, [port2]);
      });
    const changed = new Map();
    const scope = {
      console: { log: print("stdout"), error: print("stderr") },
      host: Object.fromEntries(hostNames.map((name) => [name, callHost(name)])),
      read: (path) => changed.get(path) ?? new TextDecoder().decode(files.get(path)),
      write: (path, text) => changed.set(path, String(text)),
    };
    let exitCode = 0;
    try {
      await new (async () => {}).constructor(...Object.keys(scope), code)(...Object.values(scope));
    } catch (error) {
      scope.console.error(error);
      exitCode = 1;
    }
    page.postMessage({ exitCode, changed });
  };
}

const FRAME = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>
  const worker = new Worker(URL.createObjectURL(new Blob([${JSON.stringify(`(${guest})()`)}])));
  onmessage = ({ data, ports }) => worker.postMessage(data, [...ports]);
</script>`;

export const frameSandbox = {
  name: "frame",
  description:
    "Runs plain JavaScript with console.log, read(path) and write(path, text). No modules.",
  network: false,
  async create({ host = {} } = {}) {
    const files = new Map();
    function keep(changes) {
      for (const [path, data] of Object.entries(changes)) {
        if (data === null) files.delete(path);
        else files.set(path, typeof data === "string" ? new TextEncoder().encode(data) : data);
      }
    }

    async function run(work, { signal, onOutput } = {}) {
      keep(work.files ?? {});
      const result = { exitCode: 137, stdout: "", stderr: "", files: {} };
      if (!("code" in work)) return { ...result, exitCode: 127, stderr: "There is no shell.\n" };

      const frame = Object.assign(document.createElement("iframe"), {
        hidden: true,
        sandbox: "allow-scripts",
        srcdoc: FRAME,
      });
      const { port1, port2 } = new MessageChannel();
      const job = { code: work.code, files, hostNames: Object.keys(host) };
      frame.onload = () => frame.contentWindow.postMessage(job, "*", [port2]);
      document.body.append(frame);

      const ending = await new Promise((end) => {
        if (signal?.aborted) end({ stoppedBy: "abort" });
        signal?.addEventListener("abort", () => end({ stoppedBy: "abort" }));
        port1.onmessage = async ({ data, ports: [reply] }) => {
          if (reply && Object.hasOwn(host, data.name)) {
            const call = Promise.resolve(data.input).then(host[data.name]);
            reply.postMessage(
              await call.then(
                (value) => ({ value }),
                ({ message }) => ({ error: message }),
              ),
            );
          } else if (data.stream === "stdout" || data.stream === "stderr") {
            result[data.stream] += data.text;
            onOutput?.(data.text, data.stream);
          } else end({ exitCode: Number(data.exitCode), files: Object.fromEntries(data.changed) });
        };
      });
      frame.remove();
      keep(ending.files ?? {});
      return { ...result, ...ending };
    }

    return { run, delete: async () => files.clear() };
  },
};
