import { messageOf } from "../base/failure";
import { locateCalculator } from "./calc/engine-url";
import { profile } from "./profile";
import type { Reply, Request, TableCalls } from "./protocol";
import { readTable } from "./read-table";
import { outlineOf, type Show, shower } from "./show";
import { locateSqlite } from "./sqlite/wasm";
import { TableFailure } from "./table";

let show: Show = () => [];

const calls: TableCalls = {
  profile: async (bytes, path, options, hints, journals) =>
    profile(await readTable(bytes, path, options, { journals }), path, options, hints),
  async open(bytes, path, options, journals) {
    const table = await readTable(bytes, path, options, { showsGuards: true, journals });
    show = shower(table);
    return outlineOf(table);
  },
  show: async (part) => show(part),
};

const reply = (message: Reply) => self.postMessage(message);

self.onmessage = async ({
  data: { id, name, args, calculator, sqlite },
}: MessageEvent<Request>) => {
  locateCalculator(calculator);
  locateSqlite(sqlite);
  try {
    reply({ id, value: await Reflect.apply(calls[name], calls, args) });
  } catch (error) {
    reply({ id, failure: error instanceof TableFailure ? error.note : { text: messageOf(error) } });
  }
};
