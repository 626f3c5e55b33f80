import { defineCommand } from "just-bash/browser";
import { ELSEWHERE } from "../elsewhere";

const PACKAGES =
  "npm test, npm start and npm run work, and code can import packages that are already in node_modules.";

export const NO_INSTALL = `this sandbox cannot install or fetch packages. ${PACKAGES} ${ELSEWHERE}`;

/** What there is instead, for the commands that people try first. */
const INSTEAD = {
  "npx yarn pnpm bun": PACKAGES,
  "jest vitest mocha ava tap jasmine playwright":
    "Tests written with node:test and node:assert run with node --test.",
  "tsc tsx ts-node": "node runs TypeScript files as they are, without checking their types.",
  "eslint prettier vite webpack esbuild": "node runs JavaScript and TypeScript files.",
  git: "Compare files with diff, and search them with grep or rg.",
  "curl wget": "There is no network, so work with the files in the workspace.",
  "python python3 pip pip3": "Use node, awk or jq.",
  "tar zip unzip gzip gunzip zcat": "Work with the files unpacked.",
};

export const absentCommands = Object.entries(INSTEAD).flatMap(([names, advice]) =>
  names.split(" ").map((name) =>
    defineCommand(name, async () => ({
      exitCode: 127,
      stdout: "",
      stderr: `${name}: not available in this sandbox. ${advice} ${ELSEWHERE}\n`,
    })),
  ),
);
