import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { wsconnect } from "@nats-io/nats-core";
import { nats, openPlayground } from "/lib/index.js";

/** About the size of a step's commit. */
const COMMIT = new Uint8Array(700).fill(32);
const now = () => performance.timeOrigin + performance.now();
const connect = ({ servers, user, password }) => wsconnect({ servers, user, pass: password });
const open = ({ baseURL, login, ...more }) =>
  openPlayground({
    model: { baseURL, name: "instant" },
    storageKey: crypto.randomUUID(),
    sync: login && nats(login),
    ...more,
  });

/** What `begin`, `follow` or `listen` has left for a later call. */
let kept;

const actions = {
  /** With `pauseMs`, the tool waits before it returns, so that each result travels alone. */
  async begin({ tool, pauseMs, ...options }) {
    const times = [];
    async function run({ n }) {
      if (pauseMs) await new Promise((resolve) => setTimeout(resolve, pauseMs));
      times.push(now());
      return n + 1;
    }
    const playground = await open({ ...options, tools: [{ ...tool, needsApproval: false, run }] });
    const conversation = await playground.create();
    if (options.login) await conversation.share();
    kept = { playground, conversation, times };
    return conversation.id;
  },

  async count() {
    const { playground, conversation, times } = kept;
    const began = now();
    const { error } = await conversation.send("Count.");
    const elapsed = now() - began;
    await playground.close();
    if (error) throw new Error(error.message);
    return { elapsed, times };
  },

  async follow({ id, ...options }) {
    const [playground, times] = [await open(options), []];
    (await playground.open(id)).subscribe(
      ({ type }) => type === "tool_result" && times.push(now()),
    );
    kept = { times, close: () => playground.close() };
  },

  async listen({ login }) {
    const [connection, times] = [await connect(login), []];
    connection.subscribe("heard", { callback: () => times.push(now()) });
    await connection.flush();
    kept = { times, close: () => connection.close() };
  },

  async heard({ count }) {
    while (kept.times.length < count) await new Promise((resolve) => setTimeout(resolve, 10));
    await kept.close();
    return kept.times;
  },

  async publish({ login, count, pauseMs }) {
    const [connection, times] = [await connect(login), []];
    const config = { name: "BARE", subjects: ["bare"], republish: { src: "bare", dest: "heard" } };
    await (await jetstreamManager(connection)).streams.add(config);
    const client = jetstream(connection);
    const began = now();
    while (times.length < count) {
      if (pauseMs) await new Promise((resolve) => setTimeout(resolve, pauseMs));
      times.push(now());
      await client.publish("bare", COMMIT);
    }
    const elapsed = now() - began;
    await connection.close();
    return { elapsed, times };
  },

  /** As a device that has never seen it. Gives the traffic until it is open, and after reading `paths`. */
  async visit({ id, paths, ...options }) {
    const traffic = { bytes: 0, hashes: [] };
    const { WebSocket } = globalThis;
    globalThis.WebSocket = class extends WebSocket {
      constructor(url) {
        super(url);
        this.addEventListener("message", ({ data }) => (traffic.bytes += data.byteLength));
      }
      send(data) {
        const asked = new TextDecoder().decode(data).matchAll(/fumehood\.file\.[\w-]+\.([\w-]+)/g);
        for (const [, hash] of asked) traffic.hashes.push(hash);
        super.send(data);
      }
    };
    const began = now();
    const playground = await open(options);
    const { length: listed } = await playground.list();
    const listedAt = now();
    const { files } = await playground.open(id);
    const { length: count } = await files.list();
    const opened = { ...structuredClone(traffic), listMs: listedAt - began, ms: now() - listedAt };
    const texts = await Promise.all(paths.map((path) => files.readText(path)));
    await playground.close();
    globalThis.WebSocket = WebSocket;
    return { listed, count, opened, read: traffic, texts };
  },
};

export default ({ action, ...input }) => actions[action](input);
