// The page that the client loads as /headless. It offers the client the objects of the runtime's
// private protocol, and forwards each call to `runtime.js`.
import { expose, proxy } from "/comlink.js";

const socket = new WebSocket(
  `ws://${location.host}/${document.querySelector("script").dataset.token}`,
);
const answers = new Map();
const events = new EventTarget();
let lastId = 0;

socket.onmessage = ({ data }) => {
  const { id, value, error, event } = JSON.parse(data);
  if (event) events.dispatchEvent(new CustomEvent(event[0], { detail: event.slice(1) }));
  else if (error) answers.get(id).reject(new Error(error));
  else answers.get(id).resolve(value);
};

function call(method, ...args) {
  const answer = Promise.withResolvers();
  answers.set(++lastId, answer);
  socket.send(JSON.stringify({ id: lastId, method, args }));
  return answer.promise;
}

function on(name, listener) {
  const entry = ({ detail }) => listener(...detail);
  events.addEventListener(name, entry);
  return proxy(() => events.removeEventListener(name, entry));
}

const fs = {
  readFile: async (path) => Uint8Array.fromBase64(await call("readFile", path)),
  writeFile: (path, data) =>
    call(
      "writeFile",
      path,
      (typeof data === "string" ? new TextEncoder().encode(data) : data).toBase64(),
    ),
  readdir: (path) => call("readdir", path),
  mkdir: (path, options) => call("mkdir", path, options),
  rm: (path, options) => call("rm", path, options),
};

async function run(spec, _stdout, _stderr, output) {
  const id = ++lastId;
  on(`output ${id}`, (base64) => output(Uint8Array.fromBase64(base64)));
  const onExit = new Promise((resolve) => on(`exit ${id}`, resolve));
  await call("spawn", id, spec);
  return proxy({
    onExit,
    write: (text) => call("write", id, text),
    resize: (size) => call("resize", id, size),
    kill: () => call("kill", id),
  });
}

async function build(options) {
  const cwd = await call("build", options);
  return proxy({
    fs: () => proxy(fs),
    previewScript: () => "",
    runtimeInfo: () => ({ path: "", cwd }),
    on,
    run,
    teardown: () => socket.close(),
  });
}

socket.onopen = () => {
  const { port1, port2 } = new MessageChannel();
  expose({ build }, port1);
  parent.postMessage({ type: "init" }, "*", [port2]);
};
