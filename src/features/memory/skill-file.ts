// SKILL.md: YAML front matter with a name and a description, and then Markdown.
import { parseDocument } from "yaml";
import * as z from "zod";
import { Failure } from "../../base/failure";
import { checkedText } from "./limits";

const MAX_NAME_LENGTH = 64;
const MAX_DESCRIPTION_LENGTH = 1024;

const FRONT_MATTER = /^\s*---[ \t]*\n(.*?\n)?---[ \t]*(?:\n|$)/s;

/** A top-level field, with the indented lines under it. */
const FIELD = /^([\w-]+)[ \t]*:(.*(?:\n(?:[ \t].*)?$)*)/gm;

const fieldsSchema = z.object({
  name: z.string("its name is not text").optional(),
  description: z.string("it has no description").trim().min(1, "its description is empty"),
  "disable-model-invocation": z.string().optional().catch(undefined),
});

export interface SkillFile {
  name: string;
  description: string;
  text: string;
}

/** Fields that it does not know are ignored. Without a name, it takes its folder's. */
export function parseSkill(given: string, folder = ""): SkillFile {
  const text = checkedText("skill", given);
  const match = FRONT_MATTER.exec(text);
  if (!match) throw broken("it does not begin with front matter between two --- lines");
  const fields = [...(match[1] ?? "").matchAll(FIELD)]
    .filter(([, key = ""]) => Object.hasOwn(fieldsSchema.shape, key))
    .map(([whole, key = "", value = ""]) => [key, readValue(whole, key, value)]);

  const { data, error: misfit } = fieldsSchema.safeParse(Object.fromEntries(fields));
  if (!data) throw broken(misfit.issues[0]?.message ?? "");
  const name = oneLine(data.name ?? "") || folder;
  if (name === "") throw broken("it has no name");
  if (name.length > MAX_NAME_LENGTH) throw broken(`its name is over ${MAX_NAME_LENGTH} characters`);
  const onlyByName =
    data["disable-model-invocation"]?.trim().toLowerCase() === "true"
      ? "(Only if the user asks for it by name.) "
      : "";
  const description = (onlyByName + oneLine(data.description)).slice(0, MAX_DESCRIPTION_LENGTH);
  return { name, description: description.toWellFormed(), text };
}

/**
 * Other agents accept front matter that is not YAML, so people write it, as in
 * `description: Use when: it rains`. Hence a field at a time, and only those that are used.
 */
function readValue(field: string, key: string, value: string): unknown {
  // In `[Beta] Fixes #12`, there is no list and no comment.
  if (!/^\s*["'[{|>]/.test(value) || /^\s*\[.*\][ \t]*[^\s#]/.test(value))
    return key === "description" ? value : value.replace(/\s#.*/g, "");
  // In this schema every value is text.
  const document = parseDocument(field, { schema: "failsafe" });
  const [error] = document.errors;
  if (error)
    throw broken(`its front matter is not valid YAML (${error.message.split(" at line")[0]})`);
  return Object.values(document.toJS())[0];
}

const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

const broken = (reason: string): Failure =>
  new Failure("bad_skill", `This skill cannot be used: ${reason}.`);
