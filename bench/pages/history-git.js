import LightningFS from "@isomorphic-git/lightning-fs";
import { Buffer } from "buffer";
import git from "isomorphic-git";
import { makeFiles, timed } from "./history-files.js";

globalThis.Buffer = Buffer;

const author = { name: "Benchmark", email: "benchmark@example.invalid" };
let repository;
let path;

async function commit(repository, filepath) {
  await git.add({ ...repository, filepath });
  await git.commit({ ...repository, author, message: "Change" });
  // Without this, lightning-fs loses an awaited write on a reload.
  await repository.fs.promises.flush();
}

async function bringIn(files) {
  const fs = new LightningFS(crypto.randomUUID());
  const created = { fs, dir: "/", cache: {} };
  await git.init(created);
  const elapsed = await timed(async () => {
    const paths = Object.keys(files);
    for (const folder of new Set(paths.map((path) => path.split("/")[0])))
      await fs.promises.mkdir(`/${folder}`);
    await Promise.all(paths.map((path) => fs.promises.writeFile(`/${path}`, files[path])));
    await commit(created, paths);
  }, 1);
  return { created, elapsed };
}

const actions = {
  async prepare(shape) {
    const files = makeFiles(shape);
    [path] = Object.keys(files);
    repository = (await bringIn(files)).created;
    return { files: (await git.listFiles({ ...repository, ref: "HEAD" })).length };
  },
  import: async (shape) => (await bringIn(makeFiles(shape))).elapsed,
  snapshot: () =>
    timed(async () => {
      await repository.fs.promises.writeFile(`/${path}`, crypto.randomUUID().repeat(28));
      await commit(repository, path);
    }),
  fork: ({ checkout }) =>
    timed(async () => {
      const ref = crypto.randomUUID();
      await git.branch({ ...repository, ref });
      if (checkout) await git.checkout({ ...repository, ref });
      await repository.fs.promises.flush();
    }),
};

export default ({ action, ...input }) => actions[action](input);
