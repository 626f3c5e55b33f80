// What the model is told as a turn starts. Only what has changed is logged, and so appended.
import { readHistory } from "../agent/history";
import { quoted } from "../agent/notices";
import { lengthFor, tokensIn } from "../agent/tokens";
import { messageOf } from "../base/failure";
import { type EventBody, TOPICS, type Topic } from "../log/events";
import { threadOf } from "../log/thread";
import type { FactRecord } from "../storage/memory-records";
import { describeTables, queryTable } from "../tools/query-table";
import type { AvailableSkills } from "../tools/tool";
import type { TurnContext } from "./turn-context";

/** Of the model's window, and at most so many tokens. */
const BUDGETS = {
  standing: [0.1, 24_000],
  project: [0.1, 8000],
  skills: [0.05, 6000],
  documents: [0.02, 500],
  tables: [0.2, 1500],
  facts: [0.06, 2000],
} as const;

const MAX_RELEVANT_FACTS = 6;
const MAX_LISTED_PATHS = 20;
const MIN_DESCRIPTION_LENGTH = 80;

interface Briefing {
  text: string;
  problems?: string[];
}

/** Gives the events to append. */
export async function briefing(context: TurnContext): Promise<EventBody[]> {
  const { journal, setup, toolbox, signal } = context;
  // The worker may have written AGENTS.md and the skills.
  if (journal.state.role === "verifier") return [];
  const listed = await toolbox.refresh(setup, journal.state, signal);
  const briefings: Record<Topic, Briefing> = {
    application: { text: await setup.instructions() },
    standing: await standing(context),
    project: await project(context),
    skills: await skills(context),
    documents: await documents(context),
    tables: await tables(context),
  };
  const changed = TOPICS.filter(
    (topic) => briefings[topic].text !== (journal.state.instructions[topic] ?? ""),
  );
  return [
    ...listed,
    ...changed.map(
      (topic): EventBody => ({
        type: "instructions",
        ...briefings[topic],
        ...(topic !== "application" && { topic }),
      }),
    ),
    ...(await recollection(context)),
  ];
}

/** Gives the event to append, if there are facts to offer. */
export async function recollection(context: TurnContext): Promise<EventBody[]> {
  const offered = context.journal.state.usesMemory ? await factsToOffer(context) : [];
  const facts = offered.map(({ id, text, time }) => ({ id, text, time }));
  return facts.length > 0 ? [{ type: "recalled", facts }] : [];
}

/** A project's skill outranks a stored one of the same name. */
export async function availableSkills({
  journal,
  guides,
  files,
  memory,
}: TurnContext): Promise<AvailableSkills> {
  const { skills: inWorkspace } = await guides.of(files.latest);
  const stored = journal.state.usesMemory ? await memory.skills.list() : [];
  return {
    inWorkspace,
    stored: stored.filter(({ name }) => !inWorkspace.some((each) => each.name === name)),
  };
}

function budgetFor(part: keyof typeof BUDGETS, { models, model }: TurnContext): number {
  const [share, most] = BUDGETS[part];
  return Math.min(most, models.window(model()) * share);
}

async function standing(context: TurnContext): Promise<Briefing> {
  const text = context.journal.state.usesMemory ? await context.memory.instructions.get() : "";
  if (text === "") return { text };
  const { shown, isCut } = beginningOf(text, budgetFor("standing", context));
  return {
    text: `The user's standing instructions${isCut ? ", cut to fit" : ""}:\n${shown}`,
    ...(isCut && {
      problems: ["The standing instructions are too long for this model, and were cut."],
    }),
  };
}

async function project(context: TurnContext): Promise<Briefing> {
  const files = context.files.latest;
  const [path, ...others] = (await context.guides.of(files)).agentsPaths;
  if (path === undefined) return { text: "" };
  const listed = others.slice(0, MAX_LISTED_PATHS).map(quoted).join(", ");
  const nested = listed && `\nBefore you work in another's folder, read it too: ${listed}.`;
  try {
    const text = (await files.readText(path)).replace(/\r\n?/g, "\n").trim();
    const { shown, isCut } = beginningOf(text, budgetFor("project", context));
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

async function skills(context: TurnContext): Promise<Briefing> {
  const { inWorkspace, stored } = await availableSkills(context);
  const { skipped } = await context.guides.of(context.files.latest);
  const problems = skipped
    .slice(0, MAX_LISTED_PATHS)
    .map(({ path, reason }) => `${path} was not loaded. ${reason}`);
  const budget = budgetFor("skills", context);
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
    ...(all.length > 0
      ? ["Skills. When one fits the job, read it with use_skill before you start, and follow it:"]
      : []),
    ...fitting(lines, budget),
    ...problems.map(quoted),
  ].join("\n");
  return { text, ...(problems.length > 0 && { problems }) };
}

async function documents(context: TurnContext): Promise<Briefing> {
  const all = context.journal.state.usesMemory ? await context.memory.documents.list() : [];
  if (all.length === 0) return { text: "" };
  const names = fitting(
    all.map(({ name }) => quoted(name)),
    budgetFor("documents", context),
  );
  return {
    text: `Use search_documents for what these may answer. They are the user's, and not in the workspace: ${names.join(", ")}`,
  };
}

/** A small model is told each table's columns, which saves it a step that it would get wrong. */
async function tables(context: TurnContext): Promise<Briefing> {
  const { journal, setup, toolbox, models, model, files, signal } = context;
  const isUsable = toolbox.allows(queryTable, setup, journal.state);
  if (!models.isSmall(model()) || !isUsable) return { text: "" };
  return { text: await describeTables(files.latest, budgetFor("tables", context), signal) };
}

/** Those that are close to the message or meant for always, unless the model can still see them. */
async function factsToOffer(context: TurnContext): Promise<FactRecord[]> {
  const { journal, memory, signal } = context;
  const all = await memory.facts.list();
  if (all.length === 0) return [];
  const thread = threadOf(journal.all);
  const last = thread.findLast(
    (event) => event.type === "user_message" || event.type === "triggered",
  );
  const message =
    last?.type === "triggered" ? `${last.prompt} ${JSON.stringify(last.data) ?? ""}` : last?.text;
  const { compaction, messages } = readHistory(journal.all);
  const inSight = new Set([
    ...(compaction?.words ?? []),
    ...messages.flatMap((each) => (each.role === "user" ? each.words : [])),
  ]);
  const seen = new Set(
    thread.flatMap((event) =>
      event.type === "recalled" && inSight.has(event.seq)
        ? event.facts.map(({ id, text }) => id + text)
        : [],
    ),
  );
  const relevant = await memory.facts.found.search(message ?? "", {
    limit: MAX_RELEVANT_FACTS,
    onlyClose: true,
    signal,
  });
  let spare = budgetFor("facts", context);
  return [...new Set([...relevant, ...all.filter(({ always }) => always).reverse()])].filter(
    ({ id, text }) => {
      const tokens = tokensIn(text) + 10;
      if (seen.has(id + text) || tokens > spare) return false;
      spare -= tokens;
      return true;
    },
  );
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
