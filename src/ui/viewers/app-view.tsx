import { ChevronRight, Download, Eraser, RotateCw, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { codeOf, messageOf } from "../../base/failure";
import { describeEntry } from "../../preview/entries";
import { Preview, type PreviewState } from "../../preview/preview";
import { toBytes } from "../../workspace/files";
import type { Snapshot } from "../../workspace/snapshot";
import { Button, Disclosure, IconButton, Spinner } from "../controls";
import { Dialog } from "../dialog";
import { download } from "../download";
import { type DataPlace, dataSaver, loadData } from "./saved-data";

interface Props {
  files: Snapshot;
  path: string;
  /** Without it, what the page stores lasts until the view closes. */
  dataPlace?: DataPlace;
}

export default function AppView({ files, path, dataPlace }: Props): ReactNode {
  const stage = useRef<HTMLDivElement>(null);
  const preview = useRef<Preview>(undefined);
  const [state, setState] = useState<PreviewState>({ page: path, loading: true, entries: [] });
  const [saving, setSaving] = useState(false);
  const [problem, setProblem] = useState<string>();
  const [clearing, setClearing] = useState(false);

  const latestFiles = useEffectEvent(() => files);
  const savedData = useEffectEvent(
    () =>
      dataPlace && {
        load: () => loadData(dataPlace),
        save: dataSaver(dataPlace, (error) => setProblem(messageOf(error))),
      },
  );
  useEffect(() => {
    if (!stage.current) return;
    const options = { visible: true, onChange: setState, data: savedData() };
    const opened = new Preview(stage.current, latestFiles(), path, options);
    preview.current = opened;
    return () => opened.close();
  }, [path]);

  useEffect(() => {
    setProblem(undefined);
    preview.current?.update(files).catch((error: unknown) => setProblem(messageOf(error)));
  }, [files]);

  async function save(): Promise<void> {
    setSaving(true);
    setProblem(undefined);
    try {
      const html = await preview.current?.toHtml();
      if (html) download(path.replace(/\.\w+$/, ".html"), toBytes(html));
    } catch (error) {
      setProblem(`Nothing was downloaded. ${messageOf(error)}`);
    }
    setSaving(false);
  }

  const { page, loading, failure, entries, hasData } = state;
  const isUnsealed = codeOf(failure) === "preview_unsealed";
  const problems = entries.filter(({ kind }) => kind !== "log").map(describeEntry);

  return (
    <div className="app-view">
      <div className="app-bar">
        <IconButton label="Reload" icon={RotateCw} onClick={() => preview.current?.restart()} />
        <span className="note">Web requests blocked{page !== path && ` · ${page}`}</span>
        {dataPlace && hasData && (
          <IconButton label="Clear saved data" icon={Eraser} onClick={() => setClearing(true)} />
        )}
        <Button kind="quiet" icon={Download} disabled={saving} onClick={save}>
          Download as one HTML file
        </Button>
      </div>
      {problem && (
        <p className="app-failure" role="alert">
          {problem}
        </p>
      )}
      {isUnsealed && (
        <div className="empty">
          <p>
            This browser cannot keep a page from sending out what your files say. Run it only if you
            trust it.
          </p>
          <Button onClick={() => preview.current?.runAnyway()}>Run this page</Button>
        </div>
      )}
      {failure !== undefined && !isUnsealed && (
        <p className="app-failure" role="alert">
          {messageOf(failure)}
        </p>
      )}
      {(loading || saving) && <Spinner />}
      <div ref={stage} className="app-stage" aria-busy={loading} />
      {problems.length > 0 && (
        <Disclosure
          className="app-problems"
          openAtFirst
          summary={
            <>
              <TriangleAlert />
              {problems.length} {problems.length === 1 ? "problem" : "problems"}
              <ChevronRight className="chevron" />
            </>
          }
        >
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
          <ul aria-label="Problems" tabIndex={0}>
            {problems.map((text) => (
              <li key={text}>{text}</li>
            ))}
          </ul>
        </Disclosure>
      )}
      {clearing && (
        <Dialog title="Clear the saved data?" onClose={() => setClearing(false)}>
          <p className="dialog-body">
            All that this conversation's pages have stored will be erased. The files stay.
          </p>
          <footer>
            <Button data-first onClick={() => setClearing(false)}>
              Cancel
            </Button>
            <Button
              kind="danger"
              onClick={() => {
                setClearing(false);
                preview.current?.clearData();
              }}
            >
              Clear
            </Button>
          </footer>
        </Dialog>
      )}
    </div>
  );
}
