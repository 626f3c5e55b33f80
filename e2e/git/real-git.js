// Repositories that real git makes, the same each time.
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";

export const ENV = {
  TZ: "UTC",
  GIT_AUTHOR_DATE: "1700009000 +0100",
  GIT_COMMITTER_DATE: "1700009000 -0530",
};

export function bash(command, cwd) {
  const env = { ...ENV, PATH: process.env.PATH, LC_ALL: "C.UTF-8", GIT_CONFIG_NOSYSTEM: "1" };
  const { status, stdout, stderr } = spawnSync("bash", ["--norc", "-c", command], {
    cwd,
    env,
    maxBuffer: 1e9,
  });
  return { exitCode: status, stdout: `${stdout}`, stderr: `${stderr}` };
}

const PROJECT = String.raw`
set -e
time=1700000000
commit() { time=$((time + 100)); GIT_AUTHOR_DATE="$time +0100" GIT_COMMITTER_DATE="$time +0000" git commit -q "$@"; }
git init -q -b main; git config user.name 'Zoë Tester'; git config user.email zoe@example.com
mkdir -p src/deep docs dist
for n in 1 2 3 4 5 6; do printf 'function f%s() {\n  if (a) {\n    return %s;\n  }\n}\n\n' $n $n; done > src/a.js
seq 100 > src/deep/numbers.txt; seq 40 | sed 's/^/line /' > docs/old.md
printf 'one\r\ntwo\r\n' > dos.txt; printf 'no end' > 'with space.txt'; echo é > café.txt; echo x > src-b
printf 'a\0b' > image.bin; echo 'echo hi' > run.sh; chmod +x run.sh; ln -s src/a.js link
printf 'dist/\n*.log\n' > .gitignore; echo built > dist/out.js; echo KEY=hunter2 > .env
git add -A; git add -f dist/out.js; commit -m 'First'
git tag -a v1 -m 'Version one'
git checkout -qb topic; sed -i 's/^50$/fifty/' src/deep/numbers.txt; commit -am 'Spell fifty' -m $'A body\n\twith a tab'
git checkout -q main; git mv docs/old.md docs/new.md; echo more >> docs/new.md; printf 'a\0bc' > image.bin
commit -am 'Rename the guide'
git merge -q --no-commit topic 2>/dev/null; commit -m 'Merge topic'; git tag light
git gc -q
mkdir sub; git update-index --add --cacheinfo 160000,1111111111111111111111111111111111111111,sub
sed -i 's/return 3/return 33/' src/a.js; chmod +x src-b; echo again >> dist/out.js; commit -am 'Add a submodule'
git checkout -qb side v1; echo side > side.txt; sed -i 's/return 3/return 0/' src/a.js; git add .; commit -m 'Go aside'
git checkout -q main
git remote add origin https://user:hunter2@example.com/a.git; git update-ref refs/remotes/origin/main main~1
git update-ref refs/remotes/origin/far topic; git branch -qu origin/main
`;

/** `more` is run in it afterwards. */
export function makeProject(folder, more = "") {
  mkdirSync(folder, { recursive: true });
  const { exitCode, stderr } = bash(PROJECT + more, folder);
  if (exitCode !== 0) throw new Error(stderr);
  return folder;
}
