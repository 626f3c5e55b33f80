// A model that was not trained for its server's way of calling tools writes the call into its reply.
import { withoutNotices } from "../agent/notices";
import { isJsonObject } from "../log/events";
import { asObject, parseJson } from "./loose-json";
import type { Prompt, RawReply } from "./model";

/** What chat templates put around a call. */
const MARKUP = /<\/?tool_call>|<\|tool_call|\[TOOL_CALLS\]|<\|python_tag\|>|<function[=_]|<invoke /;
const WRAPPED =
  /^(?:<(?:tool|function)\w*>(.*)<\/(?:tool|function)\w*>|```(?:json|tool_call)?\n(.*)\n```)$/s;
const CODE = /```.*?```|`[^`\n]*`/gs;
/** A call in a program of another language is that program's own. */
const OTHER_LANGUAGE = /```(?!(?:json|js|javascript|tool\w*)\n)\w+\n.*?```/gs;
const ASKS_TO_SEE =
  /\b(example|looks? like|format|syntax|explain|show me|would (you|send|call|use)|how (do|does|to|would)|(do not|don.t|without) (run|call|execut)\w*)\b/i;

const INPUT_NAMES = ["arguments", "parameters", "input"];

/** The call that the whole of `text` is, if there is no other way to read it. */
export function callIn(text: string, prompt: Prompt): RawReply["calls"][number] | undefined {
  const [, tagged, fenced] = WRAPPED.exec(text.trim()) ?? [];
  const json = (tagged ?? fenced ?? text).trim();
  if (!json.startsWith("{")) return undefined;
  const { name, type: _, ...rest } = asObject(parseJson(json));
  const [[field = "", given] = [], ...others] = Object.entries(rest);
  const input = typeof given === "string" ? parseJson(given) : given;
  const tool = prompt.tools.find((each) => each.name === name);
  if (!tool || others.length > 0 || !INPUT_NAMES.includes(field) || !isJsonObject(input))
    return undefined;
  const call = { id: "", name: tool.name, arguments: JSON.stringify(input) };
  return isQuotation(json, prompt) || isAskedFor(prompt) ? undefined : call;
}

/** Whether `text` is, or holds, an attempt at a call. */
export function triesToCall(text: string, prompt: Prompt): boolean {
  if (prompt.tools.length === 0 || isQuotation(text, prompt)) return false;
  if (isAskedFor(prompt)) return false;
  if (MARKUP.test(text.replace(CODE, ""))) return true;
  const names = prompt.tools.map(({ name }) => name.replace(/[^\w-]/g, "\\$&")).join("|");
  const asJson = `["'](name|tool|function)["']\\s*:\\s*["'](${names})["']`;
  const asCode = `^\\W{0,4}(${names})(\\((\\w+ ?[=:] ?)?["'{]|\\s*\\{)`;
  // A model that has made calls knows how, and is describing one.
  const hasCalled = prompt.messages.some(({ role }) => role === "tool");
  const prose = text.replace(CODE, "");
  const searched = hasCalled && prose.trim() !== "" ? prose : text.replace(OTHER_LANGUAGE, "");
  const hasInput = new RegExp(`["'](${INPUT_NAMES.join("|")}|args)["']`).test(searched);
  // Of names in code, only those like run_js: `search(` could be anyone's function.
  const inCode = new RegExp(asCode, "m").exec(searched)?.[1]?.includes("_") === true;
  return (hasInput && new RegExp(asJson).test(searched)) || inCode;
}

/** A file or a message can hold a call, and the model may be showing it. */
function isQuotation(text: string, { messages }: Prompt): boolean {
  const core = /\{.*\}/s.exec(text)?.[0].replace(/\s/g, "");
  if (!core) return false;
  return messages.some(
    ({ role, text }) => role !== "assistant" && text.replace(/\s/g, "").includes(core),
  );
}

/** Whether the user wants to see a call, and not to have one made. */
function isAskedFor({ messages, tools }: Prompt): boolean {
  const asked =
    messages
      .map(({ role, text }) => (role === "user" ? withoutNotices(text) : ""))
      .findLast((text) => text.trim() !== "") ?? "";
  const isAboutCalls =
    /\btool.call|\b(tools|the json)\b/i.test(asked) ||
    tools.some(({ name }) => name.includes("_") && asked.includes(name));
  return isAboutCalls && ASKS_TO_SEE.test(asked);
}
