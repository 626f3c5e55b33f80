// A repository's settings, by names such as "remote.origin.url".

export type Config = [key: string, value: string][];

/** Our own setting, with a value for each committed secret that the import left out. */
export const WITHHELD_KEY = "fumehood.withheld";

const ITEM =
  /\[([\w.-]+)(?:\s+"((?:\\.|[^"\\\n])*)")?\]|([a-z][\w-]*)[ \t]*(?:=((?:"(?:\\[\s\S]|[^"\\\n])*"|\\[\s\S]|[^"\\\n#;])*))?|[#;].*/gi;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", "\n": "" };

const unquoted = (text: string): string =>
  text.replace(/\\([\s\S])|"/g, (_, escaped = "") => ESCAPES[escaped] ?? escaped);
const escaped = (text: string): string => text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");

export function readConfig(text: string): Config {
  const config: Config = [];
  let prefix = "";
  for (const [, section, part, name, value] of text.replaceAll("\r\n", "\n").matchAll(ITEM)) {
    if (section) prefix = section.toLowerCase() + (part === undefined ? "" : `.${unquoted(part)}`);
    if (name) config.push([`${prefix}.${name.toLowerCase()}`, unquoted(value?.trim() ?? "true")]);
  }
  return config;
}

export function writeConfig(config: Config): string {
  const sections = Map.groupBy(config, ([key]) => key.slice(0, key.lastIndexOf(".")));
  return [...sections]
    .flatMap(([prefix, settings]) => [
      `[${escaped(prefix).replace(/\.(.*)/, ' "$1"')}]\n`,
      ...settings.map(([key, value]) => {
        const text = /^\s|\s$|[#;]/.test(value) ? `"${escaped(value)}"` : escaped(value);
        return `\t${key.slice(prefix.length + 1)} = ${text}\n`;
      }),
    ])
    .join("");
}

/** None of these is a password, or names a program for real git to run. */
const HARMLESS =
  /^(core\.(repositoryformatversion|autocrlf|eol|quotepath|abbrev|symlinks|precomposeunicode)|user\.(name|email)|extensions\.(objectformat|refstorage|partialclone)|status\.showuntrackedfiles|remote\.[^:@]+\.(url|fetch|promisor|partialclonefilter)|branch\..+\.(remote|merge))$/;

/** Takes the user, the password and the query out of each address. SSH's user is no secret. */
export const withoutCredentials = (text: string): string =>
  text.replace(/\b(\w+):\/\/(\S*@)?([^\s?#]*)\S*/g, (_, scheme, user = "", rest) =>
    scheme === "ssh" && !user.includes(":") ? `ssh://${user}${rest}` : `${scheme}://${rest}`,
  );

/** The settings that may come in or go out. A workspace has no modes, so git is told to ignore them. */
export const harmless = (config: Config): Config => [
  ["core.filemode", "false"],
  ...config
    .filter(([key]) => HARMLESS.test(key))
    .map(([key, value]): Config[number] => [key, withoutCredentials(value)]),
];
