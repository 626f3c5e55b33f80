// Where a GNU tool or Bash does the same job, the expected output is what it prints.
import { expect, testInSharedPage as test } from "./support/sandbox";

const files = { f: "one two\nbone é\n" };
const each = (cases) => Object.keys(cases).map((command) => ({ command, files }));

function prints(title, cases) {
  test(title, async ({ runAll }) => {
    const results = await runAll(each(cases));
    for (const [index, [command, stdout]] of Object.entries(cases).entries())
      expect.soft(results[index], command).toMatchObject({ stdout, stderr: "" });
  });
}

function refuses(title, cases) {
  test(title, async ({ runAll }) => {
    const results = await runAll(each(cases));
    for (const [index, [command, advice]] of Object.entries(cases).entries()) {
      expect.soft(results[index].exitCode, command).toBeGreaterThan(0);
      expect.soft(results[index].stderr, command).toContain(advice);
    }
  });
}

prints("sed -i keeps bytes that are not UTF-8, and makes backups", {
  "echo iVD//go= | base64 -d > b; find . -type f -exec sed -i 's/zzz/y/' {} +; echo $?; base64 b":
    "0\niVD//go=\n",
  "echo iVD//g== | base64 -d > b; sed -i.bak 's/zzz/y/' b; base64 b; base64 b.bak":
    "iVD//g==\niVD//g==\n",
  "echo 77u/YQo= | base64 -d > b; sed -i s/a/b/ b; base64 b": "77u/Ygo=\n",
  "sed -i.bak s/one/1/ f; cat f f.bak": "1 two\nb1 é\none two\nbone é\n",
  "sed -E --in-place=.old -e 's/(o)ne/\\1/' -e 2d f; cat f f.old": "o two\none two\nbone é\n",
  "sed -ni 2p f; cat f; cat f | sed -ne 's/é/è/p'": "bone é\nbone è\n",
});

prints("sed -i leaves alone a file that it would damage", {
  "echo iVD//go= | base64 -d > b; sed -i 's/[Pw]/y/' b f 2> e; echo $?; base64 b; head -1 f":
    "1\niVD//go=\none tyo\n",
});

refuses("sed refuses to damage what is not UTF-8", {
  "echo iVD//go= | base64 -d > b; sed -i s/P/y/ b": "b is not UTF-8",
  "echo iVD//go= | base64 -d > b; sed s/P/y/ b": "node",
  "echo iVD//go= | base64 -d > b; cat b | sed s/P/y/": "the input is not UTF-8",
  "sed -i p none": "No such file",
});

prints("sed reads GNU's forms", {
  "sed '1i\\first' f": "first\none two\nbone é\n",
  "sed 'a\\text' f": "one two\ntext\nbone é\ntext\n",
  "sed '$a\\text' f": "one two\nbone é\ntext\n",
  "sed '/bone/c\\text' f": "one two\ntext\n",
  "sed '1a\\  indented' f": "one two\n  indented\nbone é\n",
  "sed '1a plain; s/a\\.b/\\\\d\\tx' f": "one two\nplain; s/a.b/\\d\tx\nbone é\n",
  "sed -e '1a\\' -e 'next' f": "one two\nnext\nbone é\n",
  "printf '1i\\\\\\n  a\\\\\\nb\\n' > s; sed -f s f": "  a\nb\none two\nbone é\n",
  "sed 's/\\<one\\>/1/g' f": "1 two\nbone é\n",
  "sed -n '/\\<one\\>/p' f": "one two\n",
  "sed -E 's/\\<([a-z]+)\\> t/\\1-/' f": "one-wo\nbone é\n",
  "sed 's/one/a\\\\user\\\\n/' f": "a\\user\\n two\nba\\user\\n é\n",
  "sed 's|[/|a]|c|;y/aic/AIC/;s/O/i\\//Ig' f": "i/ne twi/\nbi/ne é\n",
  "sed ':a;N;$!ba;s/\\n/,/g' f": "one two,bone é\n",
  "sed -n '/one/{s/[[:space:]]/_/;p}' f": "one_two\nbone_é\n",
});

refuses("sed refuses the forms that it lacks", {
  "sed 's/one/\\u&/' f": "toupper",
  "sed -E 's/(one)/\\U\\1/' f": "toupper",
  "sed 's/\\</-/g' f": "Use \\b",
  "sed '1,2c x' f": "Use i, then d",
  "sed '/one/,/bone/c x' f": "Use i, then d",
  "sed '$a\\' f": "needs text",
  "sed '1a x\\\\n' f": "use r",
});

prints("a long range is whole", {
  "echo {1..20000} | wc -w": "20000\n",
  "echo {00001..10001} | tr ' ' '\\n' | sed -n '1p;10000,$p'": "00001\n10000\n10001\n",
  "echo $(echo a{30000..-5..2}) | md5sum": "735e2562591a443f5bbb7181f573e535  -\n",
  "bash -c 'echo {0..10000}' | wc -w": "10001\n",
  "a={1..20000}; echo $a {3..1} {1..1} {a..c}": "{1..20000} 3 2 1 1 a b c\n",
});

refuses("a range that is too long fails", {
  "echo {1..60000}": "Use seq",
  "echo {1..99999999999}": "Use seq",
});

prints("od, xxd and cmp show bytes", {
  "od -An -tx1 f": " 6f 6e 65 20 74 77 6f 0a 62 6f 6e 65 20 c3 a9 0a\n",
  "od -c f": "0000000   o   n   e       t   w   o  \\n   b   o   n   e     303 251  \\n\n0000020\n",
  "od -Ad -t x1 -c -j2 -N 5 f":
    "0000002  65  20  74  77  6f\n          e       t   w   o\n0000007\n",
  "printf '%070d' 0 | od -b; printf '%033d' 0 | od -v -Ax -tu1":
    "0000000 060 060 060 060 060 060 060 060 060 060 060 060 060 060 060 060\n*\n0000100 060 060 060 060 060 060\n0000106\n000000  48  48  48  48  48  48  48  48  48  48  48  48  48  48  48  48\n000010  48  48  48  48  48  48  48  48  48  48  48  48  48  48  48  48\n000020  48\n000021\n",
  "cat f f | xxd; xxd -s 1 -l3 f; cat f f | xxd -p":
    "00000000: 6f6e 6520 7477 6f0a 626f 6e65 20c3 a90a  one two.bone ...\n00000010: 6f6e 6520 7477 6f0a 626f 6e65 20c3 a90a  one two.bone ...\n00000001: 6e65 20                                  ne \n6f6e652074776f0a626f6e6520c3a90a6f6e652074776f0a626f6e6520c3\na90a\n",
  "cp f g; cmp f g; echo $?; sed s/b/c/ f | cmp f -; echo $?": "0\nf - differ: byte 9, line 2\n1\n",
  "head -1 f > g; cmp -s f g; echo $?; cmp -s f none; echo $?": "1\n2\n",
});

refuses("od, xxd and cmp refuse the options that they lack", {
  "od -tx2 f": "-t x1",
  "od f": "-t x1",
  "xxd -r f": "node",
  "cmp -l f f": "-s",
});

prints("awk writes to a file whose name is joined", {
  "echo a 1 | awk '{print $2 > $1\".out\"}'; cat a.out": "1\n",
  'echo b:2 | awk -F : -v e=.out \'{ printf("%s\\n", $2 / 2) >> $1 e; print ($2 > 1), "x > y" }\'; cat b.out':
    "1 x > y\n1\n",
  "awk '/print >/ { print } NR > 1 { if (NF > 1) print $1 > \"n\" NR; else print }' f; cat n2":
    "bone\n",
});

test("$? comes back with the shell's state", async ({ run, runAll }) => {
  const { shell } = await run({ command: "(exit 3)" });
  const [next, environment, alone] = await runAll([
    { command: "echo $? $LINENO; echo $?", shell },
    { command: `node -p '"?" in process.env'`, shell },
    { command: "echo $?" },
  ]);
  const later = await run({ command: "echo $?", shell: next.shell });
  const printed = [next, environment, alone, later].map(({ stdout }) => stdout);
  expect(printed).toEqual(["3 1\n0\n", "false\n", "0\n", "0\n"]);
});

prints("head and xargs take their short forms", {
  "head -n -1 f; seq 3 | head -n-2; head -n -5 f; head -c -4 f": "one two\n1\none two\nbone",
  "printf 'a\\nb' | head --lines=-1; cat f | head -n 2; head -1 f": "a\none two\nbone é\none two\n",
  "seq 2 | xargs -n1 echo a -n1": "a -n1 1\na -n1 2\n",
  "seq 2 | xargs -P2 -I{} echo {}x; printf 'a\\0b' | xargs -0n1": "1x\n2x\na\nb\n",
});

prints("node and npm take common options", {
  "echo 'console.log(1)' > a.js; node --check a.js; echo 'import \"none\"' > a.mjs; node -c a.mjs; echo $?":
    "0\n",
  "echo 'console.log(1 as number)' > a.ts; node --import tsx a.ts; node --loader ts-node/esm a.ts; node --test --import=tsx a.ts":
    "1\n1\n1\n",
  'mkdir p; echo \'{"scripts":{"x":"pwd"}}\' > p/package.json; npm -s --prefix p run x; npm run -s x --prefix=p; cd p; npm -s --prefix . run x':
    "/workspace/p\n/workspace/p\n/workspace/p\n",
  'echo \'const t = require("node:test"); t("a", () => {}); t.only("b", () => {})\' > t.js; node --test t.js | grep -c \'pass 1\'':
    "1\n",
});

refuses("node and npm say why an option fails", {
  "printf '1\\nlet = = 2' > a.js; node --check a.js": "a.js:2\nSyntaxError",
  "node --import ./setup.js a.js": "Import the module",
  "node --test --test-name-pattern=a": "test.only",
  "node --test-name-pattern a --test": "test.only",
  "npm --prefix none test": "no package.json in /workspace/none",
});

refuses("a message says what can be done", {
  "echo 1 > /tmp/t.js; node /tmp/t.js": "node: cannot see /tmp/t.js",
  "f() { f; }; f": "exceeded. Use a loop",
  "bash -c 'f() { f; }; f'": "exceeded. Use a loop",
  "echo '. ./s' > s; . ./s": "exceeded. Use a loop",
});
