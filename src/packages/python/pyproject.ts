import { parse } from "smol-toml";
import * as z from "zod";
import { Failure, messageOf } from "../../base/failure";
import { normalName } from "./names";
import type { PipRequest } from "./pip-request";
import { applies, parseRequirement, type Requirement } from "./requirement";

const lines = z.array(z.string());
const schema = z.object({
  name: z.string().default(""),
  dynamic: lines.default([]),
  dependencies: lines.default([]),
  "optional-dependencies": z.record(z.string(), lines).default({}),
});

/** What a pyproject.toml needs, with these extras. */
export function dependenciesOf({
  path,
  text,
  extras,
}: NonNullable<PipRequest["projects"]>[number]): Requirement[] {
  const bad = (why: string): Failure => new Failure("bad_requirement", `${path} ${why}`);
  let table: unknown;
  try {
    table = parse(text).project;
  } catch (error) {
    throw bad(`is not valid TOML: ${messageOf(error)}`);
  }
  const { data: project, error } = schema.safeParse(table);
  if (table === undefined || project?.dynamic.includes("dependencies"))
    throw bad("lists no dependencies under [project]. Install them by name, or with -r.");
  if (!project) throw bad(`has a mistake in project.${error.issues[0]?.path.join(".")}.`);
  const optional = Object.entries(project["optional-dependencies"]);
  const wanted = new Set(["", ...extras.map(normalName)]);
  const found: Requirement[] = [];
  for (const extra of wanted) {
    const own = extra
      ? optional.find(([name]) => normalName(name) === extra)?.[1]
      : project.dependencies;
    if (!own) throw bad(`has no extra named ${extra}.`);
    for (const each of own.map(parseRequirement).filter((each) => applies(each, extra)))
      if (each.name !== normalName(project.name)) found.push({ ...each, marker: undefined });
      else for (const more of each.extras) wanted.add(more);
  }
  return found;
}
