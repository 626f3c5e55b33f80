import { AppWindow, Bug, ChartColumn, FileText, KeyRound } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Button } from "../ui/controls";
import { useOnce } from "../ui/once";
import { STARTERS, type StarterName } from "./starters/starters";

const CARDS = [
  {
    name: "spreadsheet",
    icon: ChartColumn,
    short: "the spreadsheet",
    about: "Clean a messy export, and chart it.",
  },
  {
    name: "report",
    icon: FileText,
    short: "the report",
    about: "Turn a workbook into a document with a chart.",
  },
  {
    name: "failing-test",
    icon: Bug,
    short: "the test",
    about: "Find the bug in a small project, and mend it.",
  },
  {
    name: "small-app",
    icon: AppWindow,
    short: "the app",
    about: "Write it in React, try it, and take it away.",
  },
] as const;

interface Props {
  hasModel: boolean;
  onStarter(name: StarterName, model: "real" | "scripted"): Promise<unknown>;
  onSettings(): void;
  onPick(kind: "files" | "zip" | "folder"): void;
  onOpenFolder?(): void;
  onEmpty(): void;
}

export function Welcome({
  hasModel,
  onStarter,
  onSettings,
  onPick,
  onOpenFolder,
  onEmpty,
}: Props): ReactNode {
  const start = useOnce(onStarter);
  return (
    <div className="welcome">
      <img src="./icon.svg" alt="" />
      <h2>An agent that writes and runs code on your files, entirely in this tab.</h2>
      <p>
        Nothing to install. By default code runs in a sandbox with no network, and only the model
        you choose sees what the agent reads.
      </p>
      <div className="starters">
        {CARDS.map(({ name, icon: Icon, about }) => (
          <button
            key={name}
            type="button"
            onClick={() => start(name, hasModel ? "real" : "scripted")}
          >
            <Icon />
            <strong>{STARTERS[name].title}</strong>
            <span>{about}</span>
            {!hasModel && <span className="badge">Scripted tour</span>}
          </button>
        ))}
      </div>
      {hasModel ? (
        <p className="more">
          Each opens sample files and a request for you to send. Or watch a scripted run, which
          spends no tokens:{" "}
          {CARDS.map(({ name, short }, index) => (
            <Fragment key={name}>
              {index > 0 && ", "}
              <button type="button" className="link" onClick={() => start(name, "scripted")}>
                {short}
              </button>
            </Fragment>
          ))}
          .
        </p>
      ) : (
        <div className="connect">
          <p>
            These need no key: the words are scripted, and the code really runs. For your own work,
            use OpenAI, Anthropic, Gemini, Ollama or any server with the same API, or run a small
            model in this tab.
          </p>
          <Button kind="primary" icon={KeyRound} onClick={onSettings}>
            Connect a model
          </Button>
        </div>
      )}
      <p className="more">
        Or open{" "}
        <button type="button" className="link" onClick={() => onPick("files")}>
          your files
        </button>
        ,{" "}
        <button type="button" className="link" onClick={() => onPick("folder")}>
          a folder
        </button>
        ,{" "}
        <button type="button" className="link" onClick={() => onPick("zip")}>
          a zip
        </button>{" "}
        or{" "}
        <button type="button" className="link" onClick={onEmpty}>
          an empty workspace
        </button>
        .
        {onOpenFolder && (
          <>
            {" "}
            To write changes back,{" "}
            <button type="button" className="link" onClick={onOpenFolder}>
              work on your disk
            </button>
            .
          </>
        )}
      </p>
    </div>
  );
}
