// What the model is told of the user's instructions, the project's, skills and documents.
import { quoted } from "../../agent/notices";
import { lengthFor, tokensIn } from "../../agent/tokens";
import { messageOf } from "../../base/failure";
import type { Turn } from "../../conversation/extension";
import { tokensFor } from "../../loop/briefing";
import type { Briefing, Instructions } from "../../loop/hooks";
import type { Memory } from "./memory";
import type { AvailableSkills } from "./tools/use-skill";
import type { Guides } from "./workspace-guides";

const MAX_LISTED_PATHS = 20;
const MIN_DESCRIPTION_LENGTH = 80;

export const instructionsFor = async (
  context: Turn,
  memory: Memory,
  guides: Guides,
  available: AvailableSkills,
): Promise<Instructions> => ({
  standing: await standing(context, memory),
  project: await project(context, guides),
  skills: skills(context, guides, available),
  documents: await documents(context, memory),
});

async function standing(context: Turn, memory: Memory): Promise<Briefing> {
  const text = context.journal.state.usesMemory ? await memory.instructions.get() : "";
  if (text === "") return { text };
  const { shown, isCut } = beginningOf(text, tokensFor(context, 0.1, 24_000));
  return {
    text: `The user's standing instructions${isCut ? ", cut to fit" : ""}:\n${shown}`,
    ...(isCut && {
      problems: ["The standing instructions are too long for this model, and were cut."],
    }),
  };
}

async function project(context: Turn, guides: Guides): Promise<Briefing> {
  const files = context.files.latest;
  const [path, ...others] = guides.agentsPaths;
  if (path === undefined) return { text: "" };
  const listed = others.slice(0, MAX_LISTED_PATHS).map(quoted).join(", ");
  const nested = listed && `\nBefore you work in another's folder, read it too: ${listed}.`;
  try {
    const text = (await files.readText(path)).replace(/\r\n?/g, "\n").trim();
    const { shown, isCut } = beginningOf(text, tokensFor(context, 0.1, 8000));
    const rest = isCut ? `\n[Cut to fit. Read the rest in ${quoted(path)}.]` : "";
    return {
      text: `The project's instructions, from ${quoted(path)}, for the files in its folder. The user's words outrank them:\n${shown}${rest}${nested}`,
    };
  } catch (error) {
    return {
      text: `${messageOf(error)}${nested}`,
      problems: [`${path} was not loaded: it is not UTF-8 text.`],
    };
  }
}

function skills(
  context: Turn,
  { skipped }: Guides,
  { inWorkspace, stored, builtIn }: AvailableSkills,
): Briefing {
  const problems = skipped
    .slice(0, MAX_LISTED_PATHS)
    .map(({ path, reason }) => `${path} was not loaded. ${reason}`);
  const budget = tokensFor(context, 0.05, 6000);
  const all = [...inWorkspace, ...stored];
  const lines = all.map((skill) => {
    const length = Math.max(
      MIN_DESCRIPTION_LENGTH,
      lengthFor(skill.description, budget / all.length - 20),
    );
    const path = "path" in skill ? ` (${quoted(skill.path)})` : "";
    return `- ${quoted(skill.name)}${path}: ${quoted(skill.description.slice(0, length).toWellFormed())}`;
  });
  const text = [
    ...(all.length + builtIn.length > 0
      ? ["Skills. When one fits the job, read it with use_skill before you start, and follow it:"]
      : []),
    ...fitting(lines, budget),
    ...(builtIn.length > 0 ? [`- Built in: ${builtIn.join(", ")}`] : []),
    ...problems.map(quoted),
  ].join("\n");
  return { text, ...(problems.length > 0 && { problems }) };
}

async function documents(context: Turn, memory: Memory): Promise<Briefing> {
  const all = context.journal.state.usesMemory ? await memory.documents.list() : [];
  if (all.length === 0) return { text: "" };
  const names = fitting(
    all.map(({ name }) => quoted(name)),
    tokensFor(context, 0.02, 500),
  );
  return {
    text: `Use search_documents for what these may answer. They are the user's, and not in the workspace: ${names.join(", ")}`,
  };
}

function beginningOf(text: string, tokens: number): { shown: string; isCut: boolean } {
  const shown = text.slice(0, lengthFor(text, tokens)).toWellFormed();
  return { shown, isCut: shown.length < text.length };
}

/** The first lines that fit, and a count of the rest. */
function fitting(lines: string[], tokens: number): string[] {
  let spare = tokens;
  const shown = lines.filter((line) => {
    spare -= tokensIn(line);
    return spare >= 0;
  });
  return shown.length < lines.length
    ? [...shown, `and ${lines.length - shown.length} more`]
    : shown;
}
