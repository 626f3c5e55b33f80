function patternsOf(option: string): RegExp[] {
  return process.execArgv
    .filter((arg) => arg.startsWith(`${option}=`))
    .map((arg) => arg.slice(option.length + 1))
    .map((text) => {
      const [, source = text, flags] = /^\/(.*)\/([a-z]*)$/.exec(text) ?? [];
      return new RegExp(source, flags);
    });
}

/** Whether `--test-name-pattern` and `--test-skip-pattern` let a test run. `names` ends with its own. */
export function isChosen(names: string[]): boolean {
  const matches = (pattern: RegExp) =>
    [...names, names.join(" ")].some((name) => pattern.test(name));
  const wanted = patternsOf("--test-name-pattern");
  if (patternsOf("--test-skip-pattern").some(matches)) return false;
  return wanted.length === 0 || wanted.some(matches);
}
