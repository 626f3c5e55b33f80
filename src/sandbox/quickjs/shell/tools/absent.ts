import { ELSEWHERE } from "../../elsewhere";
import type { Tool } from "../system/call";
import { StatusError } from "../system/endings";

/** What there is instead, for the commands that people try first. */
const INSTEAD = {
  bun: "Use npm.",
  "ava tap jasmine playwright": "Tests run with jest, vitest, mocha or node --test.",
  "vite webpack esbuild": "node runs JavaScript and TypeScript files.",
  "curl wget": "There is no network, so work with the files in the workspace.",
  "perl ruby": "Use node, sed, awk or jq.",
  "bzip2 bunzip2 xz unxz zstd 7z unrar": "There are gzip, tar, zip and unzip.",
  "pdftotext pdftoppm pandoc soffice libreoffice":
    "The read_file tool reads PDF, .docx and .pptx files, and shows a PDF's page.",
  "bc dc numfmt": "Calculate with awk or node -p.",
  "uname nproc free df": "This is a simulation in a browser, with no machine to describe.",
  ln: "The workspace holds no links, so use cp.",
  "alias unalias": "Define a function.",
  "kill ps jobs": "Use timeout to end a command.",
  "patch dd envsubst unexpand fmt cksum": "Use node.",
};

/** These run once their package is there. */
const PACKAGES = { tsc: "typescript@6", prettier: "prettier", eslint: "eslint" };

const messages = [
  ...Object.entries(INSTEAD).map(
    ([names, advice]) => [names, `not available in this sandbox. ${advice} ${ELSEWHERE}`] as const,
  ),
  ...Object.entries(PACKAGES).map(
    ([name, spec]) =>
      [
        name,
        `not found. Run npm install, or npm install -D ${spec} if package.json lacks it, and then npx ${name}.`,
      ] as const,
  ),
];

export const absentTools = Object.fromEntries(
  messages.flatMap(([names, message]) => {
    const tool: Tool = () => {
      throw new StatusError(message, 127);
    };
    tool.isAbsent = true;
    return names.split(" ").map((name) => [name, tool]);
  }),
);
