// Not `node:fs`, which tests mock.
import { call } from "../bridge";
import { attempt, folderOf } from "./loader";

export const readText = (path: string): string | undefined => attempt(() => call("readText", path));

export function writeText(path: string, text: string): void {
  call("mkdir", folderOf(path), true);
  call("write", path, "w", text);
}

export const remove = (path: string): void => call("unlink", path);

/** `name` in a folder of that name beside the file. */
export const beside = (file: string, folder: string): string =>
  `${folderOf(file)}/${folder}${file.slice(file.lastIndexOf("/"))}`;
