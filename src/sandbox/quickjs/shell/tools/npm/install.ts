// The shell's side of installing. The page resolves and fetches, and this writes the project's files.

import { messageOf } from "../../../../../base/failure";
import { LOCK_FILE, LOCK_FILES, NPM_MARK } from "../../../../../packages/names";
import type { Installation, InstallRequest } from "../../../../../packages/npm/install";
import { WORKSPACE_ROOT } from "../../../../../workspace/paths";
import { encode } from "../../system/bytes";
import type { Call } from "../../system/call";
import { unsupported } from "../../system/endings";
import { isInside } from "../../system/files";
import { type Arguments, projectFolder, textOf } from "./project";

const MEANINGS: [RegExp, Partial<InstallRequest>][] = [
  [/^(-D|--save-dev|--dev)$/, { section: "devDependencies" }],
  [/^(-O|--save-optional)$/, { section: "optionalDependencies" }],
  [/^(-P|--save-prod)$/, { section: "dependencies" }],
  [/^--save-peer$/, { section: "peerDependencies" }],
  [/^(-E|--save-exact)(=true)?$/, { exact: true }],
  [/^--(omit=dev|production|only=prod(uction)?)$/, { omitDev: true }],
  [/^--legacy-peer-deps(=true)?$/, { legacyPeers: true }],
  [/^(-f|--force)$/, { force: true }],
  [
    /^(-[Ssqy]|--(save|silent|quiet|verbose|yes|ignore-scripts|prefer-(off|on)line|include=.*|loglevel=.*))$/,
    {},
  ],
  [/^--(no-(audit|fund|progress|color)|(audit|fund|progress)=false)$/, {}],
];

const INSTEAD: [RegExp, string][] = [
  [/^(-g|--global)$/, "Install it in the project, and run it with npx."],
  [
    /^--no-(save|package-lock)$/,
    `Leave it out: ${LOCK_FILE} is what keeps packages installed here.`,
  ],
  [/^--registry=/, "Only the user can choose the registry."],
];

function meaningOf(option: string): Partial<InstallRequest> {
  const [, meaning] = MEANINGS.find(([pattern]) => pattern.test(option)) ?? [];
  if (meaning) return meaning;
  const [, advice] = INSTEAD.find(([pattern]) => pattern.test(option)) ?? [];
  const list = "It takes -D, -O, -E, --omit=dev, --legacy-peer-deps, --force and --prefix.";
  throw unsupported(`the option ${option}`, advice ?? list);
}

/** What an .npmrc says that changes which packages are installed. */
function settingsIn(npmrc = ""): Partial<InstallRequest> {
  const registries = [...npmrc.matchAll(/^\s*(?:(@[^:\s]+):)?registry\s*=\s*"?([^\s"]+)/gm)];
  const isOn = (name: string): boolean => new RegExp(`^\\s*${name}\\s*=\\s*true`, "m").test(npmrc);
  return {
    registries: Object.fromEntries(
      registries.map(([, scope = "", address = ""]) => [scope, address]),
    ),
    legacyPeers: isOn("legacy-peer-deps"),
    exact: isOn("save-exact"),
  };
}

/** Asks the page, for the project in `folder`. */
export async function askToInstall(
  call: Call,
  folder: string,
  request: InstallRequest,
): Promise<Installation> {
  const { run } = call.caller.machine;
  const settings = settingsIn(textOf(call.files, `${folder}/.npmrc`));
  const installation = await run.page.ask("install", { ...settings, ...request }).catch((error) => {
    throw new Error(`${messageOf(error)} Nothing was changed.`);
  });
  for (const warning of installation.warnings) call.process.complain(`npm warn ${warning}`);
  return installation;
}

export async function changePackages(
  call: Call,
  action: InstallRequest["action"],
  { options, words: names, prefix }: Arguments,
): Promise<void> {
  const { files } = call;
  const folder = projectFolder(files, prefix);
  if (!isInside(folder, WORKSPACE_ROOT) || files.isFile(folder))
    throw new Error(`${folder} is not a folder in ${WORKSPACE_ROOT}.`);
  const lockName = LOCK_FILES.find((name) => files.isFile(`${folder}/${name}`)) ?? LOCK_FILE;
  const [manifestFile, lockFile] = [`${folder}/package.json`, `${folder}/${lockName}`];
  const manifest = textOf(files, manifestFile);
  if (manifest === undefined && (action !== "install" || names.length === 0))
    throw new Error(`there is no package.json in ${folder}.`);
  if (action === "uninstall" && names.length === 0) throw new Error("name a package to remove.");

  const lock = textOf(files, lockFile);
  const request = { action, names, manifest: manifest ?? "{}\n", lock };
  Object.assign(request, ...options.map(meaningOf));
  // As in npm, this wins wherever it stands.
  if (options.includes("--include=dev")) Object.assign(request, { omitDev: false });
  const done = await askToInstall(call, folder, request);

  files.makeFolders(folder);
  // A byte-order mark stays, if nothing else changes.
  if (done.manifest !== manifest) files.write(manifestFile, encode(done.manifest));
  if (done.lock !== lock) files.write(lockFile, encode(done.lock));
  const { tree } = call.caller.machine.run;
  const own = (path: string): boolean => tree.own(inWorkspace(`${folder}/${path}`)) !== null;
  // Files of the workspace's own would hide the packages.
  const stale =
    action === "ci" || own(NPM_MARK)
      ? ["node_modules"].filter(own)
      : [
          ...done.mounts.map(({ path }) => path),
          ...names.map((name) => `node_modules/${name}`),
        ].filter((path) => own(`${path}/package.json`));
  for (const path of stale)
    if (files.exists(`${folder}/${path}`)) files.remove(`${folder}/${path}`);
  tree.remount(inWorkspace(folder), done.mounts);

  if (options.some((option) => /^(-s|--silent)$/.test(option))) return;
  const count = done.mounts.length;
  const other = ["yarn.lock", "pnpm-lock.yaml"].find((name) => files.exists(`${folder}/${name}`));
  if (other && lock === undefined)
    call.process.complain(`npm warn ${other} was not read, so versions may differ from it.`);
  await call.printLines([
    ...done.added.map((each) => `+ ${each}`),
    `${count} ${count === 1 ? "package is" : "packages are"} installed; ${done.fetched} had to be fetched.`,
  ]);
}

export const inWorkspace = (absolute: string): string => absolute.slice(WORKSPACE_ROOT.length + 1);
