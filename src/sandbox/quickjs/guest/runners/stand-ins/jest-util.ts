// The little that `expect`, jest-each and jest-mock use of a package that would double their size.

export class ErrorWithStack extends Error {}

export const isPromise = (value: unknown): boolean => typeof Object(value).then === "function";

export const pluralize = (word: string, count: number, ending = "s"): string =>
  `${count} ${word}${count === 1 ? "" : ending}`;

export const convertDescriptorToString = (title: unknown): string =>
  typeof title === "function" ? title.name : String(title);
