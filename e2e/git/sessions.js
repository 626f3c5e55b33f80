// Each session starts from the project, after `setup`. Its lines are run by real git and by ours.
const lines = (text) => text.raw[0].trim().split("\n");

const EDIT = String.raw`printf 'function f0() {\n  if (a) {\n    return 0;\n  }\n}\n\n' > t; sed -i '12r t' src/a.js; rm t dos.txt; echo more >> run.sh; echo è >> café.txt; echo ! >> 'with space.txt'; printf '\0' >> image.bin; mkdir -p new/in; echo n > new/in/n.txt; echo l > a.log; touch src/empty`;

export const SESSIONS = {
  "reading history": {
    commands: lines`
git status; git status -sb; git diff; git diff HEAD
git --no-pager log
git log --oneline --all --decorate
git log -p -- src docs image.bin src-b sub
git log --stat --summary
git log -2 --oneline --name-status; git log -n 3 --name-only --format=%s; git log --numstat --pretty=format:%h
git log -1 -p --stat -- src; git log --shortstat --format=; git log --pretty=fuller -1; git log --pretty=short topic
git log --format='%H %h %T %t %P %p|%an %ae %ad %ai %as %at %aD %cn %cd %cI|%s|%b|%B%d%D%n%%%x09%Cred'
git log --date=short --pretty=format:'%h %ad %ar'
git log --oneline v1..main; git log --oneline side...main; git log --oneline main ^topic; git log --oneline @{u}..
git log --oneline src/deep; git log --oneline -- '*.md'; git log --oneline --follow --name-status docs/new.md
git log --oneline --reverse -3; git log --oneline --merges; git log --oneline --no-merges --skip 1; git log --oneline --first-parent
git log --oneline -i --grep 'FIFTY\|guide'; git log --oneline --author=Nobody; git log --oneline --diff-filter=R
git log nothing
git show HEAD~1; git show --stat HEAD~1; git show HEAD^^2; git show -s v1; git show --oneline light^
git show HEAD:src/a.js v1:docs/old.md :run.sh; git show HEAD:src; git show --name-only; git show HEAD -- src
git show HEAD:none
git diff v1 HEAD; git diff --stat v1..main; git diff side...main --name-status; git diff -U1 HEAD~1 -- src; git diff --no-renames --summary v1
git diff --quiet v1 main
git -C src log --oneline -- a.js; git -C src show HEAD:./a.js; git -C src diff v1 --name-only .
git branch; git branch -a; git branch -r; git branch -vv; git branch --show-current; git branch --list 't*'`,
  },
  "staging and committing": {
    commands: [
      EDIT,
      ...lines`
git status; git status --porcelain -b; git status -s -uall; git status -uno; git status -z; git status -s new/in
cd src; git status; git status -s; git status --porcelain .
git diff; git diff --stat; git diff --name-only -- . ':!src'; git diff --cached
git commit -m nothing
git add nothing
git add a.log 2>/dev/null
git add -n .; git add src '*.sh'; echo x >> run.sh; git status -s; git diff --staged; git diff HEAD --stat
git restore --staged run.sh; git add -u; git status
git commit -m 'Edit  ' -m 'Why'
git add -N new; git status; git diff
git add -Av; git commit --amend --no-edit; git log -2 --stat
mv src/deep src/deeper; mv 'with space.txt' 'more space.txt'; sed -i 1d src/deeper/*; git add -A; git status; git status -s; git diff --cached
git commit -qm Move; git show --stat --summary
echo 1 >> run.sh; echo 2 >> src-b; git commit -m Part run.sh; git commit -am Rest --author 'A B <a@b.c>'
git commit -m again
git commit --allow-empty -m ''
echo From input | git -c user.name=Other commit --allow-empty -F -; git commit --amend --allow-empty -m Other
git add -f a.log; git status -s`,
    ],
  },
  "branches and restoring": {
    commands: lines`
git checkout -b work; git checkout -b work
git branch 'a b'
git branch old v1; git branch -m old older; git branch -d older topic; git branch
git branch -d side
git checkout none
echo edit >> src/a.js; git checkout side
git checkout -- src; echo mine > side.txt; git checkout side
rm side.txt; echo edit >> run.sh; git checkout side; git status -s; ls docs; cat src/a.js
git checkout -; git checkout main; git checkout main; git status -s
git checkout .; git checkout v1 -- docs src; git status -s
git restore --staged .; git status -s; git restore .; rm docs/old.md; git status -s
git restore --source v1 docs src/a.js; git status -s; git restore -SW -s HEAD .; git status -s; rm docs/old.md
git restore none
git checkout far; git status -sb; git checkout -B far v1; git status
git checkout -q v1; git status; git branch; git status -sb; echo d > d; git add d; git commit -m Detached; git status
echo lost >> run.sh; git checkout -qf main; git status -s; git branch -D side; git log --all --oneline --decorate`,
  },
  "files that become folders, and other corners": {
    commands: lines`
git checkout -qb shape; rm -r docs run.sh; echo f > docs; mkdir run.sh; echo in > run.sh/in; git status -s; git status -s -uall
git add -A; git commit -m Shape; git checkout main; ls docs; git checkout shape; cat docs run.sh/in
git restore --source main --staged --worktree .; git status -s; git checkout -f main
mkdir -p a/b; echo 1 > a/b/c; echo 2 > a/d.tmp; echo 3 > a/keep.tmp; printf '*.tmp\n!keep.tmp\n' > a/.gitignore; mkdir -p dist; echo x > dist/new.js; git status -s -uall
echo secret > .git/info/exclude; touch secret; cd a/b; git status -s; git status -s .; git add ..; git commit -m Nested; git log -1 --stat
echo q > 'a"b'; echo s > 😀; echo t > ﬁ; git add .; git status -s; git -c core.quotepath=false status -s; git commit -m Names; git show
mkdir -p some/very/long/folder/name/that/goes/on/and/on/for/a/while; seq 500 > some/very/long/folder/name/that/goes/on/and/on/for/a/while/file.txt; : > src/a.js; git add .; git diff --cached --stat; git diff --cached --stat=200
git commit -qm Long; mkdir src/deep/er; mv src/deep/numbers.txt src/deep/er; cp some/very/*/*/*/*/*/*/*/*/*/*/*/* copy; git add .; git commit -m Deeper
rm src-b; git diff; git diff --name-status HEAD; git add src-b; git diff --cached --summary; git restore --staged src-b; git checkout src-b
git log --oneline -- src-b; git log --oneline main~4..main -- src; git log -1 --format=%s -- none; git show -s --format=%s HEAD~2 HEAD
git log -1 --oneline --stat; git show --stat --oneline; git show --stat --format=%s; git show --pretty= --name-only; git log -2 --oneline -p -U0
git show --oneline light; git show --format=%s --name-only light; git show -s light; git log -1 -p light
git commit --amend -m Again --date '2020-01-02T03:04:05+02:00'; git log -1 --pretty=fuller --date=iso
git checkout -b from/side side; git branch from; git checkout -b up origin/main; git commit --allow-empty -m Up; git status
git checkout -q main; git branch -v; git branch -M trunk; git status -sb; git branch -f topic v1; git branch -d up 2>/dev/null
git diff HEAD none
git log --oneline -- ../outside 2>/dev/null
git log | head -1; git diff 4b825dc642cb6eb9a060e54bf8d69288fbee4904 v1 --stat`,
  },
  "a new repository": {
    setup: "rm -rf .git .env dist link sub; chmod -x run.sh src-b",
    commands: lines`
git status
git init -q -b trunk; git status; git status -sb; git branch; git diff --cached
git log
git checkout -b main; git add src; git status; git diff --cached --stat
git add .; git -c user.name=A -c user.email=a@b.c commit -m Start; git status; git log --stat`,
  },
  "a merge with a conflict": {
    setup: "git merge side >/dev/null || true",
    commands: lines`
git status; git status -s; git diff --name-only --diff-filter=U; git show :3:src/a.js
git commit -m early 2>/dev/null
git checkout --theirs src/a.js; git add -A; git status
git commit -m Merged; git status; git log -2`,
  },
  "a shallow clone, detached, with a version 4 index and its extensions": {
    setup: `git clone -q --depth 2 "file://$PWD" ../clone; cp .git/config ../clone/.git; rm -rf .git; mv ../clone/.git .
      git checkout -q --detach; git update-index --index-version 4 --untracked-cache
      git -c index.recordEndOfIndexEntries=true -c index.threads=2 reset -q; git status >/dev/null`,
    commands: lines`
git status; git log --oneline --decorate; git log --stat --summary
git show HEAD~2
echo x >> run.sh; git commit -am More; git status -s`,
  },
  "line endings": {
    setup: String.raw`git config core.autocrlf true; printf '*.sh eol=lf\n*.md -diff\n' > .gitattributes
      rm src/a.js run.sh; git checkout -q .`,
    commands: lines`
git status -s; git diff
printf 'x\r\n' | tee -a src/a.js dos.txt docs/new.md > fresh.txt; git diff 2>/dev/null
git add -A 2>/dev/null; git commit -m Endings 2>/dev/null; git status -s
rm src/a.js run.sh fresh.txt; git restore .; cat src/a.js run.sh fresh.txt dos.txt`,
  },
};
