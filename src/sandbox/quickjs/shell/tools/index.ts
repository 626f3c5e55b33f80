// Every program that the shell has. To add one, write a `Tool` and name it here.

import type { Tool } from "../system/call";
import { absentTools } from "./absent";
import { gzip } from "./archives/gzip";
import { tar } from "./archives/tar";
import { unzip } from "./archives/unzip";
import { zip } from "./archives/zip";
import { awk } from "./awk";
import { cat, tac, tee } from "./cat";
import { base64, checksums, iconv } from "./codes";
import { cut, paste } from "./cut";
import { date } from "./date";
import { cmp, diff } from "./diff";
import { hexdump, od, xxd } from "./dumps";
import { expr } from "./expr";
import { file } from "./file";
import { find } from "./find";
import { git } from "./git";
import { grep } from "./grep";
import { head, tail } from "./head";
import { comm, join } from "./join";
import { jq } from "./jq";
import { env, printenv, sleep, timeout, xargs } from "./launch";
import { column, expand, fold, nl, rev, strings } from "./layout";
import { du, ls, stat, tree } from "./ls";
import { chmod, mkdir, mktemp, split, touch, truncate } from "./make";
import { cp, mv, rm, rmdir } from "./move";
import { node } from "./node";
import { npm, npx } from "./npm";
import { otherManagers } from "./npm/other-managers";
import { basename, dirname, pwd, realpath } from "./paths";
import { pip } from "./pip";
import { echo } from "./printf";
import { pythonTools } from "./python";
import { rg } from "./rg";
import { sed } from "./sed";
import { seq, yes } from "./seq";
import { shuf, sort, uniq } from "./sort";
import { sqlite3 } from "./sqlite";
import { testTools } from "./test-runners";
import { tr } from "./tr";
import { typescriptTools } from "./typescript";
import { wc } from "./wc";

const ALL: Record<string, Tool> = {
  ...absentTools,
  ...checksums,
  ...testTools,
  ...pythonTools,
  ...typescriptTools,
  ...otherManagers,
  ...{ node, npm, npx, git, jq, sed, awk, gawk: awk, grep, egrep: grep, fgrep: grep, rg, find },
  ...{ cat, tac, tee, head, tail, wc, cut, paste, tr, sort, uniq, shuf, join, comm, diff, cmp },
  ...{ column, expand, fold, nl, rev, strings, od, xxd, hexdump, file, base64, iconv },
  ...{ ls, tree, stat, du, mkdir, touch, truncate, mktemp, split, chmod, cp, mv, rm, rmdir },
  ...{ basename, dirname, pwd, realpath, readlink: realpath, echo, seq, yes, expr, date },
  ...{ tar, zip, unzip, gzip, gunzip: gzip, zcat: gzip },
  ...{ xargs, env, printenv, timeout, sleep, sqlite3, pip, pip3: pip },
  true() {},
  false(call) {
    call.status = 1;
  },
  clear: (call) => call.print("\x1b[2J\x1b[H"),
  whoami: (call) => call.print("user\n"),
  hostname: (call) => call.print("localhost\n"),
};

export const tools = new Map(Object.entries(ALL));
