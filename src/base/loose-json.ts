const STRING = /("(?:[^"\\]|\\.)*")/.source;
const COMMENT = new RegExp(`${STRING}|//.*|/\\*[^]*?\\*/`, "g");
const LAST_COMMA = new RegExp(`${STRING}|,(?=\\s*[\\]}])`, "g");

/** An object, as files of settings hold one: comments and last commas are allowed, and so is no text. */
export function parseLooseJson(text: string): Record<string, unknown> {
  const json = text.replace(COMMENT, "$1").replace(LAST_COMMA, "$1");
  return { ...JSON.parse(json.trim() || "{}") };
}
