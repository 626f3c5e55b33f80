/** Its message is printed as it is. */
export class GitError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export const fatal = (message: string): GitError => new GitError(`fatal: ${message}`, 128);
export const failed = (message: string): GitError => new GitError(`error: ${message}`, 1);

/** For what real git does and this one does not. */
export const refused = (what: string, advice = ""): GitError =>
  new GitError(`git: ${what} is not supported here. ${advice}`.trim(), 2);
