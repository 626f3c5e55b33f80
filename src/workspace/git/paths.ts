const IN_GIT = /(^|\/)\.git(\/|$)/;

/** Git's own data is stored like any file, but is no part of the work that anyone is shown. */
export const isGitPath = (path: string): boolean => IN_GIT.test(path);

/** Whether a disk could take the name for ".git", as macOS and Windows may spell it. */
export const mayBeGit = (name: string): boolean =>
  /^(\.git|git~\d+)[. ]*(:|$)/i.test(name.replace(/\p{Cf}/gu, ""));

/** The `.git` that a path is in, with a last slash, and the path inside it. */
export function splitGitPath(path: string): [folder: string, name: string] {
  const { index = 0, 0: found = "" } = IN_GIT.exec(path) ?? {};
  const end = index + found.length;
  return [path.slice(0, end).replace(/\/?$/, "/"), path.slice(end)];
}

/** What says which commit is checked out, what is staged, and what is half done. */
export const POSITION =
  /^(index|logs\/HEAD|(MERGE_|CHERRY_PICK_|REVERT_)?HEAD|MERGE_(MSG|MODE)|rebase-(merge|apply)\/.+)$/;

const HISTORY =
  /^(objects\/([\da-f]{2}\/[\da-f]+|pack\/[^/]+\.(pack|idx|promisor))|(refs|reftable)\/.+(?<!\.lock)|packed-refs|shallow|logs\/refs\/stash)$/;

const SETTINGS = /^(config|info\/(exclude|attributes)|sharedindex\.\w+)$/;

/** Only these names in a `.git` come in and go out. Others may hold programs or passwords. */
export const isCarried = (name: string): boolean =>
  [POSITION, HISTORY, SETTINGS].some((kind) => kind.test(name));
