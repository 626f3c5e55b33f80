import { fromFile, fromFolderInput, type Source } from "./sources";

/** Opens the browser's own picker. Call it from a click. */
export function pick(
  kind: "files" | "zip" | "folder",
  onPicked: (sources: Source[]) => void,
): void {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    multiple: kind === "files",
    accept: kind === "zip" ? ".zip" : "",
    webkitdirectory: kind === "folder",
  });
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    onPicked(kind === "folder" ? fromFolderInput(files) : files.map(fromFile));
  };
  input.click();
}

export function pickArchive(onPicked: (archive: File) => void): void {
  pick("zip", ([source]) => {
    const archive = source instanceof File ? source : source?.zip;
    if (archive) onPicked(archive);
  });
}

/** Undefined in a browser without the File System Access API. */
export function folderPicker(
  onPicked: (handle: FileSystemDirectoryHandle) => void,
  onProblem: (message: string) => void,
): (() => void) | undefined {
  const show: (() => Promise<FileSystemDirectoryHandle>) | undefined = Reflect.get(
    window,
    "showDirectoryPicker",
  );
  const onError = ({ name, message }: Error): unknown =>
    name === "AbortError" || onProblem(message);
  return show && (() => void show().then(onPicked, onError));
}
