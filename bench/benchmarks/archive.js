import { longestTask } from "../support/longest-task.js";

const COUNT = 10_000;

export const title = "the longest task while 10,000 files or events go into an archive, and out";

export async function measure({ browser, site }) {
  const page = await browser.newPage();
  await page.goto(site.url);
  const rows = [];
  for (const kind of ["files", "events"]) {
    await page.evaluate(
      async (kind, count) => {
        const { openPlayground } = await import("/lib/index.js");
        const model = { baseURL: "/", name: "none" };
        const open = (name) => openPlayground({ model, storageKey: `${kind}-${name}` });
        [window.source, window.second, window.third] = await Promise.all(["a", "b", "c"].map(open));
        const texts = Array.from({ length: count }, (_, n) => `${n} `.repeat(200));
        const files = texts.map((text, n) => [`folder-${n % 500}/${n}.txt`, text]);
        window.original = await source.create({
          files: Object.fromEntries(kind === "files" ? files : []),
        });
        await original.journal.write(() => {
          for (const data of kind === "events" ? texts : [])
            original.journal.append("user", { type: "custom", name: "filler", data });
        });
      },
      kind,
      COUNT,
    );
    const works = {
      export: async () => void Object.assign(window, { archive: await original.export() }),
      import: async () => void (await second.import(archive)),
      backup: async () => void Object.assign(window, { archive: await source.backup() }),
      restore: async () => void (await third.restore(archive)),
    };
    for (const [name, work] of Object.entries(works)) {
      const value = await longestTask(page, () => page.evaluate(work));
      rows.push({ name: `${name}, ${kind}`, value, unit: "ms", target: { atMost: 100 } });
    }
  }
  return rows;
}
