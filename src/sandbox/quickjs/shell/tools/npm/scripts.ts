import type { Call } from "../../system/call";
import { quoteIfNeeded } from "../../text/escapes";
import { type Arguments, projectFolder, readManifest, withPrograms } from "./project";

/** `npm run`: the first word is the script's name. */
export async function runScript(call: Call, { options, words, prefix }: Arguments): Promise<void> {
  const { files } = call;
  const folder = projectFolder(files, prefix);
  const manifest = readManifest(files, folder);
  const scripts = new Map(Object.entries(manifest.scripts ?? {}));
  if (!scripts.has("start") && files.exists(`${folder}/server.js`)) {
    scripts.set("start", "node server.js");
  }
  const [name, ...operands] = words;
  const listing = [...scripts].map(([name, script]) => `  ${name}\n    ${script}\n`).join("");
  if (name === undefined) return call.print(listing);
  if (!scripts.has(name)) {
    if (options.includes("--if-present")) return;
    throw new Error(
      `Missing script: "${name}". The scripts are:\n${listing.trimEnd() || "  none"}`,
    );
  }

  const isSilent = options.some((option) => /^(-s|--silent)$/.test(option));
  const label = manifest.name && manifest.version ? `${manifest.name}@${manifest.version} ` : "";
  const events = options.includes("--ignore-scripts")
    ? [name]
    : [`pre${name}`, name, `post${name}`];
  for (const event of events.filter((event) => scripts.has(event))) {
    const script = [
      scripts.get(event),
      ...(event === name ? operands.map(quoteIfNeeded) : []),
    ].join(" ");
    if (!isSilent) await call.print(`\n> ${label}${event}\n> ${script}\n\n`);
    const env = {
      ...withPrograms(call, folder),
      PWD: folder,
      INIT_CWD: files.cwd,
      npm_lifecycle_event: event,
      npm_package_name: `${manifest.name ?? ""}`,
      npm_package_version: `${manifest.version ?? ""}`,
    };
    const process = call.process.fork();
    process.files = files.in(folder);
    call.status = await call.spawn(["sh", "-c", script], process, env);
    if (call.status !== 0) return;
  }
}
