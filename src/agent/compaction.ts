// Decides what a summary replaces. Every share is a fraction, so that it suits any window.
import { type Compaction, type ConversationEvent, isJsonObject } from "../log/events";
import { type Context, type Size, tokensOf } from "./context";
import type { LoggedMessage } from "./dialogue";
import type { History } from "./history";
import summaryPrompt from "./prompts/summary.md?raw";
import { lengthFor, shortened, tokensIn, withinTokens } from "./tokens";

/** Of the window. The rest is for the reply. */
export const FULL = 0.85;

/** Of the room that the system prompt and the tools leave. */
const SHARES = { recent: 0.25, summary: 0.2, files: 0.06, laterWords: 0.1, oneMessage: 0.7 };
const MIN_ROOM = 800;
const MAX_SUMMARY_TOKENS = 3000;
const MIN_CLIP_LENGTH = 300;
const MAX_RESULT_LENGTH = 2000;
const MAX_INPUT_LENGTH = 1000;

/** In estimated tokens. */
export interface Space {
  /** For one request. */
  request: number;
  /** For the messages of one request. */
  room: number;
}

export function spaceIn(window: number, { fixed, scale }: Size): Space {
  const request = (window * FULL) / scale;
  return { request, room: Math.max(MIN_ROOM, request - fixed) };
}

/** The longest of the messages that must stay word for word, if they leave no room to work in. */
export function oversizedMessage(
  { messages, words, opening }: History,
  { room }: Space,
  mayFile: (seq: number) => boolean,
): number | undefined {
  const last = messages.at(-1);
  const sizes = [...new Set([opening ?? 0, ...(last?.role === "user" ? last.words : [])])]
    .map((seq) => ({ seq, tokens: tokensIn(words.get(seq) ?? "") }))
    .sort((a, b) => b.tokens - a.tokens);
  if (sum(sizes.map(({ tokens }) => tokens)) <= room * SHARES.oneMessage) return undefined;
  return sizes.find(({ seq, tokens }) => tokens > MIN_ROOM / 2 && mayFile(seq))?.seq;
}

export interface Step {
  /** What to ask for the new summary. Undefined if the last one stands. */
  request?: Context;
  maxSummaryTokens: number;
  compaction: Omit<Compaction, "summary">;
}

/**
 * The next compaction, or undefined if there is nothing to gain. It covers what one request for a
 * summary can hold, so a long past takes several. With `thorough`, only the last step is kept.
 */
export function nextStep(
  history: History,
  thread: readonly ConversationEvent[],
  space: Space,
  thorough: boolean,
): Step | undefined {
  const { room } = space;
  const groups = groupsOf(history.messages);
  const last = groups.at(-1);
  if (!last) return undefined;
  const maxSummaryTokens = Math.min(MAX_SUMMARY_TOKENS, room * SHARES.summary);
  const turnWords = tokensOfWords(history, wordsBefore(history, last[0].seq, room));
  const free = room - maxSummaryTokens - room * SHARES.files - turnWords;

  let kept = 1;
  let spare = (thorough ? 0 : Math.min(free, room * SHARES.recent)) - groupTokens(last);
  for (const group of groups.slice(0, -1).reverse()) {
    spare -= groupTokens(group);
    if (spare < 0) break;
    kept++;
  }
  let clip = clipFor(last, free);
  if (clip !== undefined && clip < MIN_CLIP_LENGTH) [kept, clip] = [0, undefined];

  const old = groups.slice(0, groups.length - kept);
  if (old.length === 0 && clip === undefined) return undefined;
  const { request, covered } = summaryRequest(history, old, space, maxSummaryTokens);
  const keepFrom = groups[covered]?.[0].seq ?? (last.at(-1)?.seq ?? 0) + 1;
  return {
    request: covered > 0 ? request : undefined,
    maxSummaryTokens,
    compaction: {
      keepFrom,
      words: wordsBefore(history, keepFrom, room),
      files: filesTouched(thread, keepFrom, room * SHARES.files),
      ...(covered === old.length && clip !== undefined && { clip }),
    },
  };
}

/** A message from the user, or one from the model with the results of its calls. */
type Group = [LoggedMessage, ...LoggedMessage[]];

/** They end with a step that still waits for a result, since the last one is always kept. */
function groupsOf(messages: readonly LoggedMessage[]): Group[] {
  const groups: Group[] = [];
  for (const message of messages) {
    if (message.role === "tool") groups.at(-1)?.push(message);
    else groups.push([message]);
  }
  const open = groups.findIndex(isOpen);
  return open < 0 ? groups : groups.slice(0, open + 1);
}

const isOpen = ([first, ...results]: Group): boolean =>
  first.role === "assistant" && results.length < first.toolCalls.length;

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);
const groupTokens = (group: Group): number => sum(group.map(tokensOf));
const tokensOfWords = ({ words }: History, seqs: number[]): number =>
  sum(seqs.map((seq) => tokensIn(words.get(seq) ?? "")));

/** The length to which a step's results must be cut for it to fit. */
function clipFor(group: Group, free: number): number | undefined {
  const [first, ...results] = group;
  if (first.role === "user" || isOpen(group) || groupTokens(group) <= free) return undefined;
  const bare = groupTokens([first, ...results.map((result) => ({ ...result, text: "" }))]);
  const each = (free - bare) / results.length;
  if (results.length === 0 || each <= 0) return 0;
  return Math.min(
    ...results.map(({ text }) => (tokensIn(text) > each ? lengthFor(text, each * 0.9) : Infinity)),
  );
}

/** The turn's opening, and as many of its later messages as there is room for, newest first. */
function wordsBefore(history: History, keepFrom: number, room: number): number[] {
  const { opening = Infinity, messages, words } = history;
  const shown = new Set(
    messages.flatMap((each) => (each.role === "user" && each.seq >= keepFrom ? each.words : [])),
  );
  let spare = room * SHARES.laterWords;
  const fits = (seq: number): boolean => {
    const tokens = tokensOfWords(history, [seq]);
    if (tokens > spare) return false;
    spare -= tokens;
    return true;
  };
  return [...words.keys()]
    .reverse()
    .filter((seq) => seq >= opening && !shown.has(seq) && (seq === opening || fits(seq)))
    .reverse();
}

/** The latest that fit, changed ones first. */
function filesTouched(
  thread: readonly ConversationEvent[],
  before: number,
  tokens: number,
): Compaction["files"] {
  const [changed, read] = [new Set<string>(), new Set<string>()];
  for (const event of thread.toReversed()) {
    if (event.seq >= before) continue;
    if (event.type === "tool_result") for (const { path } of event.changes ?? []) changed.add(path);
    if (event.type === "tool_request" && event.name === "read_file" && isJsonObject(event.input))
      read.add(String(event.input.path));
  }
  let spare = tokens;
  const fits = (path: string): boolean => {
    spare -= tokensIn(path) + 1;
    return spare >= 0;
  };
  return {
    changed: [...changed].filter(fits).reverse(),
    read: [...read].filter((path) => !changed.has(path) && fits(path)).reverse(),
  };
}

/** A flat transcript, which a model cannot mistake for a conversation to go on with. */
function summaryRequest(
  history: History,
  groups: readonly Group[],
  space: Space,
  maxSummaryTokens: number,
): { request: Context; covered: number } {
  const { compaction, words, opening } = history;
  const system = summaryPrompt
    .trim()
    .replace("{words}", String(Math.round(maxSummaryTokens * 0.6)));
  const job = opening && compaction?.words.includes(opening) && words.get(opening);
  const preamble = [
    compaction && tagged("summary-so-far", withinTokens(compaction.summary, space.request / 4)),
    job && tagged("current-request", withinTokens(job, space.request / 10)),
  ].filter(Boolean);
  const budget = space.request - maxSummaryTokens - tokensIn(system + preamble.join(""));

  const entries: string[] = [];
  let spare = Math.max(budget, MIN_ROOM / 2);
  for (const group of groups) {
    const entry = group.map((message) => describe(message, history)).join("\n");
    // The first is taken whatever its size, or no step would get past it.
    if (entries.length > 0 && tokensIn(entry) > spare) break;
    entries.push(withinTokens(entry, spare));
    spare -= tokensIn(entry) + 1;
  }
  const text = [
    ...preamble,
    tagged("transcript", entries.join("\n")),
    "Write the summary now.",
  ].join("\n\n");
  return { request: { system, messages: [{ role: "user", text }] }, covered: entries.length };
}

const tagged = (tag: string, text: string): string =>
  `<${tag}>\n${text.replaceAll(`</${tag}`, `&lt;/${tag}`)}\n</${tag}>`;

/** A summary would keep a fact after it is deleted, and take it along when it is shared. */
const withoutRecalled = (text: string, seqs: number[], { words, recalled }: History): string =>
  seqs
    .filter((seq) => recalled.has(seq))
    .reduce((rest, seq) => rest.replace(words.get(seq) ?? "", "").trimEnd(), text);

function describe(message: LoggedMessage, history: History): string {
  if (message.role === "user")
    return `[User] ${withoutRecalled(message.text, message.words, history)}`;
  if (message.role === "tool") return `[Result] ${shortened(message.text, MAX_RESULT_LENGTH)}`;
  const calls = message.toolCalls.map(
    ({ name, input }) =>
      `[Call] ${name} ${shortened(JSON.stringify(input) ?? "", MAX_INPUT_LENGTH)}`,
  );
  return [message.text && `[Agent] ${message.text}`, ...calls].filter(Boolean).join("\n");
}
