import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { quickjs } from "fumehood";
import { packTar } from "modern-tar";
import { lacking } from "../scripts/extras.js";
import { expect, test, testInNode } from "./support/sandbox";

const FILES = {
  "d/a.txt": "one\n".repeat(50_000),
  "d/empty": "",
  "d/b c/é.log": "two\n",
  "d/node_modules/x.js": "three\n",
  [`d/${"long".repeat(40)}/${"name".repeat(30)}`]: "four\n",
};

const SUMS = "find o -type f -exec md5sum {} + | sort";

/** Each side runs these on the archives that the other side made. */
const PACK =
  "tar czf t.tgz d; tar cf t.tar -C d .; zip -qr z d; zip -q0 s.zip d/a.txt; gzip -9c d/a.txt > a.gz";
const READ = [
  `mkdir o; tar xzf t.tgz -C o; ${SUMS}`,
  `mkdir o; cd o; tar xvf ../t.tar | sort; cd ..; ${SUMS}`,
  `mkdir o; tar -xf t.tgz -C o --strip-components=1 --exclude='*.log'; ${SUMS}`,
  "tar tf t.tgz | sort; tar tvf t.tar; tar xOf t.tgz 'd/b c'; tar tf t.tgz --wildcards '*.js'",
  "cat t.tgz | tar tz d/empty; tar tf t.tar none",
  `unzip z.zip -d o | sort; unzip -qo s -d o; unzip -qn z -d o; ${SUMS}`,
  `unzip -qj z.zip '*.txt' '*.log' -x '*/a.*' -d o; ${SUMS}`,
  "unzip -l z.zip; unzip -Z1 z; unzip -t s.zip; unzip -tq z; unzip -p z 'd/b c/*'; unzip -q z none",
  "zcat a.gz a.gz | wc; cat a.gz a.gz | gunzip | wc; gzip -t a.gz && gunzip -k a.gz && wc a; gunzip a.gz",
  "head -c 99 a.gz > cut.gz; gunzip cut.gz; echo $?; ls cut*; zcat d/a.txt; echo $?; zcat -f d/b*/*",
  "head -c 9000 t.tar | tar t > /dev/null; echo $?; tar tf d/a.txt; echo $?; unzip -q d/a.txt",
];
/** These make archives and read them back. */
const ALONE = [
  "tar cf - --exclude=node_modules --exclude 'd/l*' d | tar t | sort; tar cf x.tar none d/empty; echo $?; tar tf x.tar",
  "tar cvf x.tar -C d empty -C 'b c' . ../empty; tar tf x.tar; echo d/empty | tar cT - | tar t; tar cf y.tar",
  "zip -qr x . -x 'd/l*' '*/node_modules/*' '*.t??' '*.zip' '*.gz'; unzip -Z1 x | sort; zip y none > /dev/null 2>&1",
  "zip x d/empty d; zip -qj x d/a.txt; echo new > d/empty; zip -q x ./d/empty; zip -d x d/; unzip -Z1 x; unzip -p x d/empty",
  "gzip -r d; find d -type f | sort; gzip d/empty.gz; echo $?; gunzip -r d; cat d/b*/*; gzip d",
];

testInNode(
  "tar, zip and gzip do as the real ones, in both directions",
  async ({ library: _ }, info) => {
    test.skip(...lacking("archivers"));
    let count = 0;
    function real(command: string, files) {
      const cwd = join(info.outputDir, `${count++}`);
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(cwd, path)), { recursive: true });
        writeFileSync(join(cwd, path), content);
      }
      const env = { PATH: process.env.PATH, LANG: "C.UTF-8", TZ: "UTC" };
      const { stdout, status } = spawnSync("bash", ["-c", command], { cwd, env, encoding: "utf8" });
      const made = readdirSync(cwd).filter((name) => name.includes("."));
      const read = (name: string) => [name, readFileSync(join(cwd, name))];
      return { stdout, exitCode: status, files: Object.fromEntries(made.map(read)) };
    }
    async function ours(command: string, files) {
      const sandbox = await quickjs().create();
      const result = await sandbox.run({ command: `export TZ=UTC; ${command}`, files });
      await sandbox.delete();
      return result;
    }

    const [theirs, own] = [real(PACK, FILES).files, (await ours(PACK, FILES)).files];
    for (const [archives, commands] of [
      [theirs, [...READ, ...ALONE]],
      [own, READ],
    ]) {
      for (const command of commands) {
        const { stdout, exitCode } = real(command, { ...FILES, ...archives });
        const result = await ours(command, { ...FILES, ...archives });
        expect.soft(result, `${command}\n${result.stderr}`).toMatchObject({ stdout, exitCode });
      }
    }
    expect(real(READ[0], own).stdout).toBe(real(READ[0], theirs).stdout);
    expect(real(READ[5], own).stdout).toContain(real(READ[0], theirs).stdout);
  },
);

testInNode(
  "nothing leaves its folder, passes a limit or is replaced unasked",
  async ({ runAll }) => {
    const text = new TextEncoder().encode("new");
    const file = (name: string) => ({ header: { name, size: 3 }, body: text });
    const link = (name: string, type: string) => ({
      header: { name, type, size: 0, linkname: "a" },
    });
    const huge = new Uint8Array(101 * 2 ** 20);
    const files = {
      "in/old": "old",
      "up.tar": await packTar([file("a"), file("b/../../up")]),
      "up.zip": zipSync({ a: text, "..\\up": text }),
      "links.tar": await packTar([
        file("a"),
        link("hard", "link"),
        link("soft", "symlink"),
        file("/root"),
      ]),
      "old.zip": zipSync({ old: text }),
      "huge.zip": zipSync({ a: text, huge: [huge, { level: 1 }] }),
      "huge.gz": gzipSync(huge, { level: 1 }),
    };
    const refusals = {
      "tar xf up.tar -C in": "would leave the folder. Nothing was unpacked",
      "unzip up.zip -d in": "would leave the folder. Nothing was unpacked",
      "unzip old.zip -d in": "in/old exists",
      "unzip huge.zip": "huge is over 100",
      "gunzip huge.gz": "is over 100",
      "tar xf huge.gz": "is over 32",
      "tar cjf a.tbz in": "-j is not supported",
    };
    const [, links, ...results] = await runAll(
      [
        { files, command: "" },
        { command: "tar xf links.tar -C in" },
        ...Object.keys(refusals).map((command) => ({ command })),
      ],
      { memoryBytes: 32 * 2 ** 20 },
    );
    expect(links.files).toEqual(["a", "hard", "root"].map((name) => [`in/${name}`, "new"]));
    expect(links).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("soft: left out") });
    for (const [index, message] of Object.values(refusals).entries()) {
      expect
        .soft(results[index])
        .toMatchObject({ stderr: expect.stringContaining(message), files: [] });
      expect.soft(results[index].exitCode).toBeGreaterThan(0);
    }
  },
);

test("the archive tools load in a browser", async ({ run }) => {
  const command = "echo hi > a; tar cz a | tar xzO; zip -q z a; unzip -p z a";
  expect(await run({ command })).toMatchObject({ stdout: "hi\nhi\n", stderr: "" });
});
