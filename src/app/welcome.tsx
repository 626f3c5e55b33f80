import { CirclePlay, KeyRound, Paperclip } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  hasModel: boolean;
  onTour(): void;
  onSettings(): void;
  onPick(kind: "files" | "zip" | "folder"): void;
  onEmpty(): void;
}

export function Welcome({ hasModel, onTour, onSettings, onPick, onEmpty }: Props): ReactNode {
  return (
    <div className="welcome">
      <img src="./icon.svg" alt="" />
      <h2>An agent that writes and runs code on your files, entirely in this tab.</h2>
      <p>
        Nothing to install. By default code runs in a sandbox with no network, and only the model
        you choose sees what the agent reads.
      </p>
      <div className="starters">
        <button type="button" onClick={onTour}>
          <CirclePlay />
          <strong>
            Take the tour <span className="badge">Scripted</span>
          </strong>
          <span>
            No key needed. The words are scripted, and the code really runs on a sample file.
          </span>
        </button>
        {hasModel ? (
          <button type="button" onClick={() => onPick("files")}>
            <Paperclip />
            <strong>Start with a file</strong>
            <span>
              Choose or drop a CSV, or any other file up to 100&nbsp;MB, and ask about it.
            </span>
          </button>
        ) : (
          <button type="button" onClick={onSettings}>
            <KeyRound />
            <strong>Connect a model</strong>
            <span>OpenAI, Anthropic, Gemini, Ollama, or any server that speaks the same API.</span>
          </button>
        )}
      </div>
      <p className="more">
        Working on code? Open{" "}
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
      </p>
    </div>
  );
}
