import { absent, absentError } from "../../errors";

/** What packages read while they load, to learn where they are. */
const FACTS: Record<string, object> = {
  cluster: { isPrimary: true, isMaster: true, isWorker: false },
  worker_threads: {
    isMainThread: true,
    parentPort: null,
    workerData: null,
    threadId: 0,
    markAsUncloneable: undefined,
  },
};

/** A module that can be imported, and fails when any of its functions is used. */
function absentModule(name: string, members: string[]): object {
  const member = (key: string) => absent(`${name}.${key}`);
  const known = { ...Object.fromEntries(members.map((key) => [key, member(key)])), ...FACTS[name] };
  return new Proxy(known, {
    get(target, key) {
      const isProbe = typeof key === "symbol" || /^(then|toJSON|default|__esModule)$/.test(key);
      return isProbe || key in target ? Reflect.get(target, key) : member(key);
    },
  });
}

export default {
  absentModule,
  fetch: () => Promise.reject(absentError("fetch")),
  MessagePort: absent("MessagePort"),
  WebSocket: absent("WebSocket"),
};
