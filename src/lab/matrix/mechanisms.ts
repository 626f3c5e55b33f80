// What lies behind a result. One is shown only once its verdict has been measured.
import type { RunnerName } from "../runners/runners";
import type { Verdict } from "./judge";
import type { ProbeName } from "./probes";

type Mechanism = [Verdict, RunnerName[], string];

const FRAMES: RunnerName[] = ["Frame", "Strict frame"];
const ENGINES: RunnerName[] = ["QuickJS", "QuickJS with host tool"];
const PLAIN: RunnerName = "Python in a plain worker";
const OURS: RunnerName = "Python as we run it";

const THROUGH_JS: Mechanism = [
  "open",
  [PLAIN],
  "WebAssembly confines Python's memory, but Pyodide gives it a bridge to JavaScript. With import js, it has all that the worker has: the site's storage and the network.",
];
const EMPTY_WORKER: Mechanism = [
  "blocked",
  [OURS],
  "Python still has import js. But a sandboxed frame started its worker, so the worker has an origin that matches no other, and none of the site's storage.",
];
const THROUGH_TOOL: Mechanism = [
  "open",
  ["QuickJS with host tool"],
  "The sandbox held. The code asked the tool, and the tool runs in the page, with all that the page can do. A sandbox is only as narrow as its widest tool.",
];
const NOTHING_GIVEN: Mechanism = [
  "blocked",
  ["QuickJS"],
  "QuickJS is an engine with no browser around it. Nothing had to be forbidden: it has only what the page hands in.",
];
const OTHER_ORIGIN: Mechanism = [
  "blocked",
  FRAMES,
  "Without allow-same-origin, the frame gets an origin that matches no other. The page and its storage belong to a different one.",
];
const SAME_STORAGE: Mechanism = [
  "open",
  ["Page", "Worker"],
  "Storage belongs to an origin, and a worker has the origin of its page. Whatever the app has stored, this code can read.",
];
const NO_BROWSER: Mechanism = [
  "blocked",
  ["WebContainer"],
  "The code sees Node, which runs on another origin and offers none of the browser's objects.",
];

const MECHANISMS: Record<ProbeName, Mechanism[]> = {
  page: [
    ["open", ["Page"], "Code in the page is the page. Nothing tells it apart from the app's own."],
    [
      "blocked",
      ["Worker", PLAIN],
      "A worker has no document. That was decided for the sake of threads, not of safety: look at the next column.",
    ],
    ["blocked", [OURS], "A worker has no document, and this one has another origin than the page."],
    OTHER_ORIGIN,
    NOTHING_GIVEN,
    THROUGH_TOOL,
    NO_BROWSER,
  ],
  secret: [
    SAME_STORAGE,
    OTHER_ORIGIN,
    NOTHING_GIVEN,
    THROUGH_TOOL,
    NO_BROWSER,
    THROUGH_JS,
    EMPTY_WORKER,
  ],
  request: [
    THROUGH_JS,
    [
      "blocked",
      [OURS],
      "The worker inherits its frame's content policy, which refuses the request before it leaves. Python cannot reach the frame, and a worker can neither navigate nor use WebRTC.",
    ],
    [
      "open",
      ["Page", "Worker", "Frame"],
      "The same-origin rule limits which answers code may read, not which requests it may send. Sending is enough to leak a secret.",
    ],
    [
      "blocked",
      ["Strict frame"],
      "The policy default-src 'none' refuses the request before it leaves. It does not stop a frame from navigating itself to an address, or from using WebRTC, and this probe tries neither.",
    ],
    NOTHING_GIVEN,
    THROUGH_TOOL,
    [
      "open",
      ["WebContainer"],
      "It needs the network to install packages, and has no switch to turn that off.",
    ],
  ],
  freeze: [
    [
      "open",
      ["Page"],
      "A page has one thread. While code holds it, nothing is drawn and no click is heard.",
    ],
    [
      "blocked",
      ["Worker", ...ENGINES, "WebContainer", PLAIN, OURS],
      "The code runs on another thread.",
    ],
    [
      "blocked",
      FRAMES,
      "This browser gave the frame a process of its own. No standard promises that, so compare with someone who has another browser.",
    ],
    [
      "open",
      FRAMES,
      "This browser runs the frame on the page's thread. Others give it a process of its own, so compare with someone who has another browser.",
    ],
  ],
  stop: [
    [
      "open",
      ["Page"],
      "A page cannot end its own code. Stop is only a request, which the code is free to ignore.",
    ],
    [
      "blocked",
      ["Worker", ...ENGINES, PLAIN, OURS],
      "The page ends the worker that the code runs in. A loop that never pauses can keep its thread busy for a moment longer.",
    ],
    [
      "blocked",
      FRAMES,
      "Removing the frame ends its timers. This probe pauses between ticks: where a frame shares the page's thread, a loop that never pauses cannot be stopped.",
    ],
    [
      "blocked",
      ["WebContainer"],
      "The code is a process, which can be killed. If it will not die, the whole runtime is replaced.",
    ],
  ],
  memory: [
    [
      "blocked",
      [OURS],
      "The worker checks the cap each time Python's memory grows. What code allocates through js is only estimated, and this probe does not try that.",
    ],
    [
      "open",
      ["Page", "Worker", ...FRAMES, "WebContainer", PLAIN],
      "There is no cap to set. The code can take memory until the browser ends the tab.",
    ],
    [
      "blocked",
      ENGINES,
      "The whole engine lives in one WebAssembly memory, and that has a maximum.",
    ],
  ],
  files: [
    THROUGH_JS,
    EMPTY_WORKER,
    SAME_STORAGE,
    OTHER_ORIGIN,
    [
      "blocked",
      ["QuickJS"],
      "Its file system is a copy of one conversation's files, and holds nothing else.",
    ],
    THROUGH_TOOL,
    [
      "open",
      ["WebContainer"],
      "A tab can have only one runtime, so conversations get neighbouring folders in one file system.",
    ],
  ],
};

export const mechanismOf = (
  probe: ProbeName,
  runner: RunnerName,
  verdict: Verdict,
): string | undefined =>
  MECHANISMS[probe].find(([each, runners]) => each === verdict && runners.includes(runner))?.[2];
