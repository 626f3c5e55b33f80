// What well-known packages call, and scripts rarely do.
import { AsyncLocalStorage, AsyncResource } from "node:async_hooks";
import { isAscii, isUtf8 } from "node:buffer";
import { createHmac, createSecretKey, KeyObject } from "node:crypto";
import channels from "node:diagnostics_channel";
import { addAbortListener } from "node:events";
import fs from "node:fs";
import { win32 } from "node:path";
import punycode from "node:punycode";
import { aborted } from "node:util";

const [outer, inner] = [new AsyncLocalStorage(), new AsyncLocalStorage()];
const stores = () => [outer.getStore(), inner.getStore()];
console.log(stores());
const bound = outer.run(1, () => inner.run(2, () => AsyncResource.bind(stores)));
await null;
console.log(
  bound(),
  outer.run(3, () => outer.exit(() => outer.getStore())),
);

channels.subscribe("a", (...given) => console.log(given));
channels.channel("a").publish(1);
console.log(
  channels.hasSubscribers("b"),
  channels.tracingChannel("c").traceSync(Math.max, {}, null, 1, 2),
);

const key = createSecretKey("k", "utf8");
console.log(key instanceof KeyObject, key.type, createHmac("sha1", key).update("a").digest("hex"));
for (const bytes of [[97], [0xc3, 0xa9], [0xc3], [0xef, 0xbf, 0xbd]])
  console.log(isAscii(Uint8Array.from(bytes)), isUtf8(Uint8Array.from(bytes)));

globalThis.window = globalThis;
console.log(win32.parse("C:\\a\\b.txt"), process.cwd() === "/", punycode.toASCII("bücher.test"));

const stop = new AbortController();
addAbortListener(stop.signal, () => console.log("removed"))[Symbol.dispose]();
addAbortListener(stop.signal, () => console.log("aborted"));
await Promise.all([aborted(stop.signal, stop), stop.abort()]);

const fd = fs.openSync("written", "w");
console.log(fs.writevSync(fd, [Buffer.from("a"), Uint8Array.of(98)]));
fs.futimesSync(fd, 1, 2);
fs.fchmodSync(fd, 0o600);
console.log(fs.readFileSync("written", "utf8"), fs.fstatSync(fd).mtimeMs, fs.fstatSync(fd).mode);
