import { type Database, write } from "./database";
import type { PackageCache } from "./packages";

export function packagesInDatabase(database: Database): PackageCache {
  return {
    async get(hashes) {
      const { store } = database.transaction("packages");
      return Promise.all(hashes.map((hash) => store.get(hash)));
    },
    all: () => database.getAll("packages"),
    add: (cached) => write(database, ["packages"], ({ store }) => store.put(cached)),
    clear: () => write(database, ["packages"], ({ store }) => store.clear()),
  };
}
