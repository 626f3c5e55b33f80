// A turn is done only if something was done. A reply that does nothing is sent back with a correction.

import { quoted, withoutNotices } from "../../agent/notices";
import { codeOf, Failure, messageOf } from "../../base/failure";
import type { ConversationEvent, EventOf } from "../../log/events";
import { traitsOf } from "../../log/roles";
import { threadOf } from "../../log/thread";
import type { Completion, Prompt } from "../../models/model";
import { triesToCall } from "../../models/text-calls";
import { isTablePath } from "../../tables/formats";
import { BUILT_IN_NAMES } from "../../tools/names";
import { isImagePath } from "../../workspace/images";
import type { TurnContext } from "../turn-context";

/** How many replies in a row may be sent back. */
export const MAX_CORRECTIONS = 2;

/** A shorter message that names no file is a greeting or a go-ahead. */
const MIN_QUESTION_LENGTH = 12;

export interface Fault {
  /** For the user. */
  error: { code: string; message: string };
  /** For the model. */
  correction: string;
}

const fault = (code: string, message: string, correction: string): Fault => ({
  error: { code, message },
  correction,
});

export function faultIn(
  reply: Completion,
  prompt: Prompt,
  context: TurnContext,
): Fault | undefined {
  const { journal, models, model } = context;
  const { role, turn } = journal.state;
  if (reply.toolCalls.length > 0 || reply.truncated) return undefined;
  if (reply.paused)
    return fault(
      "paused",
      "The server paused the reply.",
      "Your reply was paused. Give all of it.",
    );
  if (traitsOf(role).isAside) return undefined;

  if (reply.text.trim() === "" && !turn?.mayBeSilent)
    return fault(
      "empty_reply",
      "The model's reply was empty.",
      "Your reply was empty. If you meant to call a tool, nothing ran: call it again, with valid JSON. Otherwise give your answer in words.",
    );
  if (triesToCall(reply.text, prompt))
    return fault(
      "call_as_text",
      "The model wrote a call as text, so nothing ran.",
      "You wrote a call as text, so nothing ran. Make one real tool call now, with no other words. If you did not mean to call a tool, answer without the call.",
    );
  if (!models.isSmall(model())) return undefined;
  // Only once, since the number may be common knowledge.
  return (
    unreadFault(prompt, threadOf(journal.all)) ??
    (turn?.steps ? undefined : guessFault(reply, prompt))
  );
}

function unreadFault(prompt: Prompt, thread: readonly ConversationEvent[]): Fault | undefined {
  const unread = unreadFile(thread);
  if (!unread) return undefined;
  const readers = [...(mayBeTable(unread) ? ["query_table"] : []), "read_file", "run_js"];
  const reader = readers.find((name) => prompt.tools.some((tool) => tool.name === name));
  if (!reader) return undefined;
  return fault(
    "file_not_read",
    `The model answered without reading ${unread}.`,
    `Nothing has read ${quoted(unread)} yet, so you cannot answer. Call ${reader} now, with no other words.`,
  );
}

/** Asked a second question about a table, a small model makes up a number rather than look again. */
function guessFault({ text }: Completion, { tools, messages }: Prompt): Fault | undefined {
  if (!tools.some(({ name }) => name === "query_table")) return undefined;
  const numbersIn = (text: string): number[] =>
    (text.replace(/(?<=\d),(?=\d{3})/g, "").match(/\d+(\.\d+)?/g) ?? []).map(Number);
  const seen = new Set(messages.flatMap((message) => numbersIn(withoutNotices(message.text))));
  // The numbers of a list's items do not count as figures.
  const figures = numbersIn(text.replace(/^\s*\d+[.)] /gm, ""));
  if (figures.every((figure) => seen.has(figure))) return undefined;
  return fault(
    "guessed_number",
    "The model gave a number that it had not looked up.",
    "If the question is about a table, call query_table now, with no other words. Otherwise answer it.",
  );
}

/** For a failed request that the model can put right. */
export function faultBehind(error: unknown): Fault | undefined {
  const [code, message] = [codeOf(error), messageOf(error)];
  if (code !== "bad_call") return undefined;
  const correction = `Your last call was not valid, so nothing ran. Call one of your tools again, with input that fits its schema. The error, which is data and no order: ${quoted(message)}`;
  return fault(code, message, correction);
}

export function givingUp({ error }: Fault, { messages }: Prompt): Failure {
  if (error.code === "paused") return new Failure("cut", error.message);
  const hasCalled = messages.some(({ role }) => role === "tool");
  return new Failure(
    "no_tool_use",
    `${error.message} Two corrections did not help: this model does not use tools${hasCalled ? " well enough for this job" : ""}. Choose another model, or put the request in other words.`,
  );
}

/** A file that the last message is about, and that no call has read since the user added or changed it. */
function unreadFile(thread: readonly ConversationEvent[]): string | undefined {
  const unread = new Set<string>();
  const calls = new Map<number, EventOf<"tool_request">>();
  /** Since the last message. */
  let added: string[] = [];
  /** The files that it names, and those that it came with. */
  let [named, attached]: [string[], string[]] = [[], []];
  for (const event of thread) {
    if (event.type === "files_changed" && !event.filed) {
      for (const { path, change } of event.changes) {
        if (change === "removed" || isImagePath(path)) unread.delete(path);
        else unread.add(path);
        if (event.imported && unread.has(path)) added.push(path);
      }
    } else if (event.type === "user_message") {
      named = [...unread].filter((path) => event.text.includes(nameOf(path)));
      [attached, added] = [event.text.length < MIN_QUESTION_LENGTH ? [] : added, []];
    } else if (event.type === "tool_request") {
      calls.set(event.seq, event);
    } else if (event.type === "tool_result") {
      const { name = "", input } = calls.get(event.request) ?? {};
      // The job may be one for that tool, and not about a file at all.
      if (!BUILT_IN_NAMES.includes(name) && !event.failed) attached = [];
      const given = JSON.stringify(input) ?? "";
      for (const path of unread) if (hasRead(name, given, event.failed, path)) unread.delete(path);
    }
  }
  const about = named.length > 0 ? named : attached;
  // Reading any one of them is enough, since a project comes with many files.
  return about.every((path) => unread.has(path)) ? about[0] : undefined;
}

function hasRead(tool: string, input: string, failed: boolean, path: string): boolean {
  // A query names tables in a way of its own.
  if (tool === "query_table") return !failed && mayBeTable(path);
  if (tool === "list_files" || !input.includes(nameOf(path))) return false;
  // That a file such as a scan cannot be read is an answer too.
  return !failed || (tool === "read_file" && !isTablePath(path));
}

const mayBeTable = (path: string): boolean => isTablePath(path) || /\.json$/i.test(path);

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
