// The forms in which a browser hands over files and folders.

import { failedToLoad } from "../../base/failure";
import type { Task } from "../../base/pace";
import type { Listing } from "../../workspace/transfer/incoming";

/** A zip or a folder. */
export interface Bundle {
  name: string;
  zip?: File;
  list(task: Task, encoding?: string): Promise<Listing>;
}

export type Source = File | Bundle;

export const fromFile = (file: File): Source => (/\.zip$/i.test(file.name) ? fromZip(file) : file);

const listings = () => import("./listings").catch(failedToLoad);

export function fromZip(file: File): Bundle {
  return {
    name: file.name,
    zip: file,
    list: async (task, encoding) => (await listings()).listZipFile(file, task, encoding),
  };
}

/** What an input with `webkitdirectory` gives. */
export function fromFolderInput(files: File[]): Source[] {
  const [name] = files[0]?.webkitRelativePath.split("/") ?? [];
  const list: Bundle["list"] = async (task) => (await listings()).listFiles(files, task);
  return name ? [{ name, list }] : [];
}

/** Call it during the drop event: its items are gone afterwards. */
export function fromDrop({ items }: DataTransfer): Source[] {
  return [...items].flatMap((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory)
      return {
        name: entry.name,
        list: async (task: Task) => (await listings()).listFolder(entry, task),
      };
    return file ? fromFile(file) : [];
  });
}
