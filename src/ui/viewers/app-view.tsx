import { ChevronRight, Download, Eraser, RotateCw, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { codeOf } from "../../base/failure";
import type { Packages } from "../../packages/packages";
import { describeEntry } from "../../preview/entries";
import type { Download as Offer } from "../../preview/messages";
import { Preview, type PreviewState } from "../../preview/preview";
import { formatSize, toBytes } from "../../workspace/files";
import type { Snapshot } from "../../workspace/snapshot";
import { Button, Disclosure, IconButton, Spinner } from "../controls";
import { Dialog } from "../dialog";
import { download } from "../download";
import { Label, useLabel } from "../labels";
import { problemOf } from "../problem";
import { type DataPlace, dataSaver, loadData } from "./saved-data";

interface Props {
  files: Snapshot;
  packages: Packages;
  path: string;
  /** Without it, what the page stores lasts until the view closes. */
  dataPlace?: DataPlace;
}

const saveOffer = ({ name, blob }: Offer): void => download(name, blob);

export default function AppView({ files, packages, path, dataPlace }: Props): ReactNode {
  const label = useLabel();
  const stage = useRef<HTMLDivElement>(null);
  const preview = useRef<Preview>(undefined);
  const [state, setState] = useState<PreviewState>({
    page: path,
    loading: true,
    entries: [],
    downloads: [],
  });
  const [saving, setSaving] = useState(false);
  const [problem, setProblem] = useState<string>();
  const [clearing, setClearing] = useState(false);

  const latestProject = useEffectEvent(() => ({ files, installed: packages.filesOf(files) }));
  const savedData = useEffectEvent(
    () =>
      dataPlace && {
        load: () => loadData(dataPlace),
        save: dataSaver(dataPlace, (error) => setProblem(problemOf(error))),
      },
  );
  useEffect(() => {
    if (!stage.current) return;
    const options = { visible: true, onChange: setState, save: saveOffer, data: savedData() };
    const opened = new Preview(stage.current, latestProject(), path, options);
    preview.current = opened;
    return () => opened.close();
  }, [path]);

  useEffect(() => {
    function update(): void {
      setProblem(undefined);
      preview.current
        ?.update({ files, installed: packages.filesOf(files) })
        .catch((error: unknown) => setProblem(problemOf(error)));
    }
    update();
    return packages.onInstall.add(update);
  }, [files, packages]);

  async function save(): Promise<void> {
    setSaving(true);
    setProblem(undefined);
    try {
      const html = await preview.current?.toHtml();
      if (html) download(path.replace(/\.\w+$/, ".html"), toBytes(html));
    } catch (error) {
      setProblem(`Nothing was downloaded. ${problemOf(error)}`);
    }
    setSaving(false);
  }

  const { page, loading, failure, entries, downloads, hasData } = state;
  const isUnsealed = codeOf(failure) === "preview_unsealed";
  const problems = entries.filter(({ kind }) => kind !== "log").map(describeEntry);

  return (
    <div className="app-view">
      <div className="app-bar">
        <IconButton label="Reload" icon={RotateCw} onClick={() => preview.current?.restart()} />
        <span className="note">
          <Label>Web requests blocked</Label>
          {page !== path && ` · ${page}`}
        </span>
        {dataPlace && hasData && (
          <IconButton label="Clear saved data" icon={Eraser} onClick={() => setClearing(true)} />
        )}
        <Button kind="quiet" icon={Download} disabled={saving} onClick={save}>
          Download as one HTML file
        </Button>
      </div>
      {problem && (
        <p className="app-failure" role="alert">
          <Label>{problem}</Label>
        </p>
      )}
      {isUnsealed && (
        <div className="empty">
          <p>
            <Label>
              This browser cannot keep a page from sending out what your files say. Run it only if
              you trust it.
            </Label>
          </p>
          <Button onClick={() => preview.current?.runAnyway()}>Run this page</Button>
        </div>
      )}
      {failure !== undefined && !isUnsealed && (
        <p className="app-failure" role="alert">
          <Label>{problemOf(failure)}</Label>
        </p>
      )}
      {(loading || saving) && <Spinner />}
      <div ref={stage} className="app-stage" aria-busy={loading} />
      {downloads.map((offer) => (
        <div key={offer.name} className="app-bar">
          <span className="note">
            <Label>
              The page offers {offer.name} ({label(formatSize(offer.blob.size))})
            </Label>
          </span>
          <Button
            icon={Download}
            aria-label={`Save ${offer.name}`}
            onClick={() => {
              saveOffer(offer);
              preview.current?.dismiss(offer);
            }}
          >
            Save
          </Button>
          <IconButton
            label={`Dismiss ${offer.name}`}
            icon={X}
            onClick={() => preview.current?.dismiss(offer)}
          />
        </div>
      ))}
      {problems.length > 0 && (
        <Disclosure
          className="app-problems"
          openAtFirst
          summary={
            <>
              <TriangleAlert />
              <Label>
                {problems.length} {problems.length === 1 ? "problem" : "problems"}
              </Label>
              <ChevronRight className="chevron" />
            </>
          }
        >
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
          <ul aria-label={label("Problems")} tabIndex={0}>
            {problems.map((text) => (
              <li key={text}>{text}</li>
            ))}
          </ul>
        </Disclosure>
      )}
      {clearing && (
        <Dialog title="Clear the saved data?" onClose={() => setClearing(false)}>
          <p className="dialog-body">
            <Label>
              All that this conversation's pages have stored will be erased. The files stay.
            </Label>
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
