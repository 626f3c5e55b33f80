// pip's commands. Each takes the lock file's text and gives the new one, and changes only the cache.
import { packagesOff } from "./hosts";
import { byName, notCached, type Pin, readLock, writeLock } from "./lock";
import { needsOf } from "./metadata";
import { label, SITE_PACKAGES } from "./names";
import type { PipRequest, PipResult } from "./pip-request";
import type { Releases } from "./releases";
import { applies, parseRequirement } from "./requirement";
import { resolve } from "./resolve";
import type { Stored } from "./stored";
import { satisfies } from "./versions";

interface Session {
  request: PipRequest;
  releases: Releases;
  /** A command changes these in place. */
  pins: Map<string, Pin>;
  warn(text: string): void;
  fail(): void;
}

type Command = (session: Session) => Promise<string[]>;

export async function pip(request: PipRequest, releases: Releases): Promise<PipResult> {
  const pins = readLock(request.lock);
  const before = writeLock(pins.values());
  const warnings = new Set<string>();
  let hasFailed = false;
  const lines = await COMMANDS[request.action ?? "install"]({
    request,
    releases,
    pins,
    warn: (text) => void warnings.add(text),
    fail() {
      hasFailed = true;
    },
  });
  const after = writeLock(pins.values());
  const lock = after === before ? (request.lock ?? "") : after;
  return { lock, report: lines.join("\n"), warnings: [...warnings], hasFailed };
}

/** As in pip, what is installed stays unless it is in the way, and a conflict with it is a warning. */
async function install(session: Session): Promise<string[]> {
  const { request, releases, pins, warn } = session;
  const { index, pyodide } = releases.supply;
  if (!index && !pyodide) throw packagesOff();
  const given = request.specs.map(parseRequirement);
  for (const project of request.projects ?? []) {
    given.push(...(await import("./pyproject")).dependenciesOf(project));
    warn(
      `Only the dependencies in ${project.path} are installed. Import the project from its folder.`,
    );
  }
  const requirements = given.filter((each) => applies(each));
  const asked = new Set(requirements.map(({ name }) => name));
  const restored = requirements
    .filter(({ name, hashes }) => hashes.includes(pins.get(name)?.hash ?? ""))
    .map(({ name }) => name);
  const had = new Set((await present({ ...session, warn() {} })).map(({ hash }) => hash));
  const wheels = await resolve(
    {
      requirements,
      constraints: request.constraints?.map(parseRequirement).filter((each) => applies(each)),
      pins: new Map([...pins].filter(([name]) => !request.upgrade || !asked.has(name))),
      noDeps: request.noDeps || restored.length === requirements.length,
      pre: request.pre,
      warn,
    },
    releases,
  );

  for (const { name, version, hash, metadata } of wheels) {
    const isNew = asked.has(name) && !restored.includes(name);
    pins.set(name, { name, version, hash, isRequested: isNew || !!pins.get(name)?.isRequested });
    for (const extra of requirements.flatMap((each) => (each.name === name ? each.extras : [])))
      if (!metadata.extras.includes(extra))
        warn(`${name} ${version} does not provide the extra '${extra}'`);
  }
  const installed = await present(session);
  if (!request.noDeps) for (const text of conflicts(installed, pins)) warn(text);
  const added = byName(wheels.filter(({ hash }) => !had.has(hash)));
  return [
    ...given
      .filter((each) => !applies(each))
      .map(({ name, marker }) => `Ignoring ${name}: markers '${marker?.trim()}' don't match`),
    ...wheels
      .filter(({ name, hash }) => asked.has(name) && had.has(hash))
      .map(({ name, version }) => `Requirement already satisfied: ${name} (${version})`),
    ...(added.length > 0 ? [`Successfully installed ${added.map(dashed).join(" ")}`] : []),
  ];
}

const dashed = ({ name, version }: Pin | Stored): string => `${name}-${version}`;

/** Those of the lock file's packages that the cache has. */
async function present({ releases, pins, warn }: Session): Promise<Stored[]> {
  const all = byName(pins.values());
  const found = await Promise.all(all.map((pin) => releases.supply.cache.get(pin)));
  const missing = all.filter((_, index) => !found[index]);
  if (missing.length > 0) warn(notCached(missing));
  return found.filter((each) => each !== undefined);
}

const conflicts = (installed: Stored[], pins: Map<string, Pin>): string[] =>
  installed.flatMap((wheel) =>
    needsOf(wheel, wheel.metadata).flatMap(({ name, text, clauses }) => {
      const pin = pins.get(name);
      if (pin && satisfies(pin.version, clauses)) return [];
      const but = pin ? `but you have ${label(pin)}` : "which is not installed";
      return `${label(wheel)} requires ${text}, ${but}.`;
    }),
  );

const namesIn = ({ specs }: PipRequest): string[] => [
  ...new Set(specs.map((spec) => parseRequirement(spec).name)),
];

const uninstall: Command = async ({ request, pins, warn }) =>
  namesIn(request).flatMap((name) => {
    const pin = pins.get(name);
    if (!pin) warn(`Skipping ${name} as it is not installed.`);
    pins.delete(name);
    return pin ? `Successfully uninstalled ${dashed(pin)}` : [];
  });

async function list(session: Session): Promise<string[]> {
  const all = (await present(session)).map(({ name, version }) => ({ name, version }));
  if (session.releases.supply.pyodide)
    session.warn(
      "Pyodide's own packages, such as pandas, need no install: an import fetches them.",
    );
  if (session.request.asJson) return [JSON.stringify(all)];
  if (all.length === 0) return [];
  const rows = [{ name: "Package", version: "Version" }, ...all];
  const width = (key: "name" | "version"): number =>
    Math.max(...rows.map((row) => row[key].length));
  rows.splice(1, 0, { name: "-".repeat(width("name")), version: "-".repeat(width("version")) });
  return rows.map(({ name, version }) => `${name.padEnd(width("name"))} ${version}`);
}

async function show(session: Session): Promise<string[]> {
  const all = await present(session);
  const requires = (wheel: Stored): string[] =>
    [...new Set(needsOf(wheel, wheel.metadata).map(({ name }) => name))].sort();
  const names = namesIn(session.request);
  const missing = names.filter((name) => !all.some((wheel) => wheel.name === name));
  if (missing.length > 0) session.warn(`Package(s) not found: ${missing.join(", ")}`);
  if (missing.length === names.length) session.fail();
  return all
    .filter(({ name }) => names.includes(name))
    .flatMap((wheel) => {
      const users = all.filter((other) => requires(other).includes(wheel.name));
      return [
        "---",
        `Name: ${wheel.name}`,
        `Version: ${wheel.version}`,
        `Summary: ${wheel.metadata.summary}`,
        `Location: /${SITE_PACKAGES}`,
        `Requires: ${requires(wheel).join(", ")}`,
        `Required-by: ${users.map(({ name }) => name).join(", ")}`,
      ];
    })
    .slice(1);
}

async function check(session: Session): Promise<string[]> {
  const found = conflicts(await present(session), session.pins);
  if (found.length === 0) return ["No broken requirements found."];
  session.fail();
  return found;
}

const freeze: Command = async (session) =>
  (await present(session)).map(({ name, version }) => `${name}==${version}`);

const COMMANDS = { install, uninstall, list, freeze, show, check };
