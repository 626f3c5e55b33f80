// An error as a person reads it: without the library's field names and ids.
import { BadInput } from "../base/bad-input";
import { messageOf } from "../base/failure";

type Issue = BadInput["issues"][number];

/** Any other field is called by the words of its name. */
const FIELDS: Record<string, string> = {
  baseURL: "The base URL",
  apiKey: "The API key",
  maxOutputTokens: "Tokens per reply",
  protocols: "The WebSocket's sign-in",
  timeMs: "The time limit",
  steps: "The number of steps",
  tokens: "The number of tokens",
  dailyTokens: "Tokens a day",
  everyMinutes: "Minutes between checks",
  attempts: "The number of attempts",
  editable: "The list of files",
  models: "The list of models",
  instructions: "The text of the instructions",
};

const UNKNOWN_ID = /\bno ([a-z ]+) "?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"?/;

export function problemOf(error: unknown): string {
  if (!(error instanceof BadInput) || error.issues.length === 0)
    return messageOf(error).replace(UNKNOWN_ID, "no such $1");
  return [...new Set(error.issues.map((issue) => sentenceOf(issue, error.what)))].join(" ");
}

function sentenceOf(issue: Issue, what: string): string {
  const field = issue.path.findLast((key) => typeof key === "string");
  const words = field?.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  const subject = field ? (FIELDS[field] ?? `The ${words}`) : what;
  const fault = faultOf(issue);
  return /^[A-Z]/.test(fault) ? `${fault}.` : `${subject} ${fault}.`;
}

/** The rest of a sentence about the field, or with a capital, a sentence of its own. */
function faultOf(issue: Issue): string {
  if (issue.code === "too_big") {
    const most = issue.maximum.toLocaleString("en");
    if (issue.origin === "string") return `can have at most ${most} characters`;
    return issue.origin === "array" ? `can have at most ${most} entries` : `can be at most ${most}`;
  }
  if (issue.code === "too_small") {
    if (issue.origin === "string" || issue.origin === "array") return "is empty";
    return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
  }
  if (issue.code === "invalid_type" && issue.expected === "int") return "must be a whole number";
  return issue.message.replace(/^Invalid .*/, "is not valid").replace(/^expected /, "must be ");
}
