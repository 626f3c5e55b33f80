import { lazy, type ReactNode, use, useCallback } from "react";
import { linkedFile } from "../../workspace/links";
import type { Snapshot } from "../../workspace/snapshot";
import { EmbedFile } from "../chat/embed-file";
import { Prose } from "../chat/reply";
import { Label } from "../labels";
import { OpenFile } from "../open-file";
import { useLoaded } from "../use-loaded";
import { Picture } from "./image-view";
import { kindOf } from "./kinds";

const ChartView = lazy(() => import("./chart-view"));

const FRONT_MATTER = /^---\r?\n(.*?\n)---\r?\n/s;

/** Its links and images lead to workspace files, from where it is. */
export function MarkdownView({
  files,
  path,
  text,
}: {
  files: Snapshot;
  path: string;
  text: string;
}): ReactNode {
  const openFile = use(OpenFile);
  const open = async (link: string): Promise<void> =>
    openFile((await linkedFile(files, path, link))?.path ?? link);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div className="markdown-view" tabIndex={0}>
      <OpenFile value={open}>
        <EmbedFile
          value={(link, alt) => <Embedded files={files} from={path} link={link} alt={alt} />}
        >
          <Prose text={text.replace(/^\uFEFF/, "").replace(FRONT_MATTER, "~~~yaml\n$1~~~\n")} />
        </EmbedFile>
      </OpenFile>
    </div>
  );
}

function Embedded({
  files,
  from,
  link,
  alt,
}: {
  files: Snapshot;
  from: string;
  link: string;
  alt: string;
}): ReactNode {
  const { value } = useLoaded(
    useCallback(async () => {
      const file = await linkedFile(files, from, link);
      return file && { path: file.path, bytes: await files.readObject(file.hash) };
    }, [files, from, link]),
  );
  if (!value)
    return (
      <span className="note">
        <Label>Image: {alt || link}</Label>
      </span>
    );
  if (kindOf(value.path) === "chart") return <ChartView files={files} path={value.path} compact />;
  return <Picture {...value} alt={alt || link} />;
}
