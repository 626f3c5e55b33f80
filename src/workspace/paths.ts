import { Failure } from "../base/failure";

/** Where code in a sandbox finds the workspace. */
export const WORKSPACE_ROOT = "/workspace";

export const MAX_PATH_LENGTH = 1024;

/** The one spelling of a folder's path: relative, with forward slashes. The root is "". */
export function folderPath(path: string): string {
  if (typeof path !== "string") throw new Failure("bad_path", "A path must be a string.");
  const refuse = (reason: string): Failure =>
    new Failure("bad_path", `The path ${JSON.stringify(path.slice(0, 200))} ${reason}.`);
  const outside = 'is outside the workspace. Use a relative path, such as "data/a.csv"';

  // Normalizing can lengthen it.
  const normal = path.toWellFormed().normalize("NFC");
  if (normal.length > MAX_PATH_LENGTH) throw refuse(`is longer than ${MAX_PATH_LENGTH} characters`);
  if (/\p{Cc}/u.test(path)) throw refuse("contains a control character");

  let rest = `${normal.replaceAll("\\", "/")}/`;
  if (rest.startsWith(`${WORKSPACE_ROOT}/`)) rest = rest.slice(WORKSPACE_ROOT.length);
  else if (path !== "" && /^(\/|[a-z]:\/)/i.test(rest)) throw refuse(outside);

  const names: string[] = [];
  for (const name of rest.split("/")) {
    if (name === "..") {
      if (names.pop() === undefined) throw refuse(outside);
    } else if (name !== "" && name !== ".") names.push(name);
  }
  // Or "./c:/a" would be stored under a name that is refused.
  if (/^[a-z]:$/i.test(names[0] ?? "")) throw refuse(outside);
  return names.join("/");
}

/** The one spelling of a file's path. Throws if it cannot name a file in the workspace. */
export function filePath(path: string): string {
  const normal = folderPath(path);
  if (normal === "" || /[/\\]$/.test(path)) {
    throw new Failure("bad_path", `The path ${JSON.stringify(path)} does not name a file.`);
  }
  return normal;
}

/** Whether the workspace would keep a file under this very path. */
export function isNormalPath(path: string): boolean {
  try {
    return filePath(path) === path;
  } catch {
    return false;
  }
}

/** "a/b/c" is in "a" and "a/b". */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** With its last slash, or empty at the top. */
export const folderPrefix = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
