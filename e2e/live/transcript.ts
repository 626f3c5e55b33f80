const block = (text) => `~~~~\n${text}\n~~~~`;
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

function describeInput(input) {
  if (typeof input === "string") return [block(input)];
  return Object.entries(input).map(([name, value]) => `${name}:\n${block(asText(value))}`);
}

const PARAGRAPHS = {
  files_changed: ({ changes }) => [`Files: ${changes.map(({ path }) => path).join(", ")}`],
  user_message: ({ text }) => ["## User", text],
  model_reply: ({ reasoning, text }) => ["## Model", reasoning?.replace(/^/gm, "> "), text],
  model_error: ({ error, text }) => [
    "## The model call failed",
    error.message,
    text && block(text),
  ],
  tool_request: ({ seq, name, author, input }) => [
    `### Call ${seq}: ${name}${author === "code" ? ", from code" : ""}`,
    ...describeInput(input),
  ],
  tool_result: ({ request, failed, output }) => [
    `### ${failed ? "Failure" : "Result"} of call ${request}`,
    block(output),
  ],
  turn_end: ({ outcome: { status, usage, error } }) => [
    `## Outcome: ${status}`,
    error?.message,
    `${usage.inputTokens} tokens in, ${usage.outputTokens} out`,
  ],
};

/** A conversation as Markdown, for finding where a model stumbled. */
export function transcript(title, events) {
  const paragraphs = events.flatMap((event) => PARAGRAPHS[event.type]?.(event) ?? []);
  return `${[`# ${title}`, ...paragraphs].filter(Boolean).join("\n\n")}\n`;
}
