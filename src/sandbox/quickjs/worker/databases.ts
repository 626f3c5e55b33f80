import type { Disk } from "../../../tables/sqlite/database-file";
import { Sqlite } from "../../../tables/sqlite/sqlite";
import { compileSqlite, compileSqliteNow, locateSqlite } from "../../../tables/sqlite/wasm";
import { folderPath, WORKSPACE_ROOT } from "../../../workspace/paths";
import type { Run } from "./run";

const instances = new WeakMap<Run, Sqlite>();

/** The processes of a run share one, so that they see each other's commits and locks. */
export function sqliteOf(run: Run): Sqlite {
  const { urls, limits } = run.job;
  locateSqlite(urls.sqlite);
  const sqlite =
    instances.get(run) ??
    new Sqlite(compileSqliteNow(), {
      memoryBytes: limits.memoryBytes,
      onOutOfMemory: () => run.exceed("memory"),
    });
  instances.set(run, sqlite);
  return sqlite;
}

/** For a process that can wait. */
export async function loadSqlite(run: Run): Promise<Sqlite> {
  locateSqlite(run.job.urls.sqlite);
  await compileSqlite();
  return sqliteOf(run);
}

/** The workspace, as code sees it. */
export function diskOf(run: Run): Disk {
  const inner = (path: string) => path.slice(WORKSPACE_ROOT.length + 1);
  return {
    resolve: (name) =>
      `${WORKSPACE_ROOT}/${folderPath(name.startsWith("/") ? name : `${run.cwd}/${name}`)}`,
    read(path) {
      const content = run.tree.get(inner(path));
      return content instanceof Uint8Array ? content : undefined;
    },
    create: (path) => run.files.write(path, "w", ""),
    remove: (path) => run.files.unlink(path),
    replace: (path, make) => run.tree.setLater(inner(path), make),
    count: (bytes) => run.countWritten(bytes),
  };
}
