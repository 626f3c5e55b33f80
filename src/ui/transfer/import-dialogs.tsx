import { type ReactNode, useState } from "react";
import { formatSize } from "../../workspace/files";
import { isGitPath } from "../../workspace/git/paths";
import { type Listing, type Skipped, totalSize } from "../../workspace/transfer/incoming";
import type { Project } from "../../workspace/transfer/project";
import { Button, Checkbox } from "../controls";
import { Dialog } from "../dialog";
import { plural } from "../format";
import { Label, type Labeller, useLabel } from "../labels";

export type Choice = Listing;

const MAX_LISTED = 200;

const describe = (files: Listing["files"], label: Labeller): string =>
  `${label(plural(files.length, "file"))}, ${label(formatSize(totalSize(files)))}`;

const MAX_NAMED = 5;

const named = (paths: string[], label: Labeller): string =>
  paths.slice(0, MAX_NAMED).join(", ") +
  (paths.length > MAX_NAMED ? ` ${label(`and ${paths.length - MAX_NAMED} more`)}` : "");

const SECRETS_RISK =
  "Files with such names hold passwords or keys. In the workspace, the model can read them, and every export and backup has them.";

const HISTORY_RISK =
  "These may hold passwords or keys. With the history, the model's code can unpack them, and every export and backup has them. Without it, git has no commits here.";

export function SecretsOffer({
  names,
  inHistory,
  onDone,
}: {
  names: string[];
  inHistory?: boolean;
  onDone(accepted?: true): void;
}): ReactNode {
  const label = useLabel();
  return (
    <Dialog
      title={inHistory ? "Add git's history?" : `Add ${named(names, label)}?`}
      onClose={() => onDone()}
    >
      <p className="dialog-body">
        {inHistory
          ? `${label(`It holds ${named(names, label)}.`)} ${label(HISTORY_RISK)}`
          : label(SECRETS_RISK)}
      </p>
      <footer>
        <Button data-first onClick={() => onDone()}>
          Leave out
        </Button>
        <Button kind="danger" onClick={() => onDone(true)}>
          Add anyway
        </Button>
      </footer>
    </Dialog>
  );
}

interface ChoicesProps {
  name: string;
  project: Project;
  /** The paths that the workspace already has. */
  present: ReadonlySet<string>;
  onDone(choice?: Choice): void;
}

export function ImportChoices({ name, project, present, onDone }: ChoicesProps): ReactNode {
  const label = useLabel();
  const { topFolder, packages, secrets, history } = project;
  const [keepPackages, setKeepPackages] = useState(false);
  const [keepFolder, setKeepFolder] = useState(false);
  const [keepSecrets, setKeepSecrets] = useState(false);
  const [keepHistory, setKeepHistory] = useState(false);
  const kept = [
    project,
    ...(keepPackages ? [packages] : []),
    keepSecrets ? secrets : { files: project.standIns },
    ...(keepHistory ? [history] : []),
  ];
  const placed = <Item extends { path: string }>(item: Item): Item =>
    keepFolder ? { ...item, path: `${topFolder}/${item.path}` } : item;
  const files = kept.flatMap((part) => part.files).map(placed);
  const own = files.filter(({ path }) => !isGitPath(path));
  const leftOut = [packages, secrets, history].filter((part) => !kept.includes(part));
  const skipped = [project, ...leftOut].flatMap((part) => part.skipped).map(placed);
  const replaced = files.filter(({ path }) => present.has(path));

  return (
    <Dialog title={`Add ${name}`} onClose={() => onDone()}>
      <div className="dialog-body">
        <p>
          {own.length < files.length
            ? label(`${describe(own, label)}, and git's history`)
            : describe(own, label)}
          .{" "}
          {replaced.length > 0 && (
            <strong>
              <Label>
                This replaces {plural(replaced.length, "file")} in the workspace, such as{" "}
                {replaced[0]?.path}.
              </Label>
            </strong>
          )}
        </p>
        {packages.files.length > 0 && (
          <Checkbox
            checked={keepPackages}
            onChange={setKeepPackages}
            hint={`${describe(packages.files, label)}. A .gitignore names it. You need it only for packages that npm cannot install here.`}
          >
            Keep node_modules
          </Checkbox>
        )}
        {secrets.files.length > 0 && (
          <Checkbox checked={keepSecrets} onChange={setKeepSecrets} hint={SECRETS_RISK}>
            Also add the secrets:{" "}
            {named(
              secrets.files.map(({ path }) => path),
              label,
            )}
          </Checkbox>
        )}
        {history.files.length > 0 && (
          <Checkbox checked={keepHistory} onChange={setKeepHistory} hint={HISTORY_RISK}>
            Also add git's history, which holds {named(history.names, label)}
          </Checkbox>
        )}
        {topFolder && present.size > 0 && (
          <Checkbox
            checked={keepFolder}
            onChange={setKeepFolder}
            hint="Otherwise its files go straight into the workspace."
          >
            Keep the folder {topFolder}
          </Checkbox>
        )}
      </div>
      <footer>
        <Button onClick={() => onDone()}>Cancel</Button>
        <Button kind="primary" data-first onClick={() => onDone({ files, skipped })}>
          Add
        </Button>
      </footer>
    </Dialog>
  );
}

export function SkippedFiles({
  name,
  added,
  skipped,
  onClose,
}: {
  name: string;
  added: number;
  skipped: Skipped[];
  onClose(): void;
}): ReactNode {
  const label = useLabel();
  const reasons = [...new Set(skipped.map(({ reason }) => reason))].slice(0, MAX_LISTED);
  return (
    <Dialog title={`Added ${plural(added, "file")}`} onClose={() => onClose()}>
      <div className="dialog-body">
        <p>
          <Label>These parts of {name} were skipped.</Label>
        </p>
        {reasons.map((reason) => {
          const paths = skipped.filter((each) => each.reason === reason).map(({ path }) => path);
          const more =
            paths.length > MAX_LISTED ? [label(`and ${paths.length - MAX_LISTED} more`)] : [];
          return (
            <div key={reason} className="step-part">
              <div className="label">{label(reason)}</div>
              <code className="inset verbatim">
                {[...paths.slice(0, MAX_LISTED), ...more].join("\n")}
              </code>
            </div>
          );
        })}
      </div>
      <footer>
        <Button kind="primary" data-first onClick={() => onClose()}>
          Done
        </Button>
      </footer>
    </Dialog>
  );
}

export function ArchiveOffer({
  name,
  onDone,
}: {
  name: string;
  onDone(accepted?: true): void;
}): ReactNode {
  return (
    <Dialog title="Import this archive?" onClose={() => onDone()}>
      <p className="dialog-body">
        <Label>
          {name} is a conversation or a backup from Fumehood. Importing adds it to your
          conversations, and leaves this workspace as it is.
        </Label>
      </p>
      <footer>
        <Button onClick={() => onDone()}>Cancel</Button>
        <Button kind="primary" data-first onClick={() => onDone(true)}>
          Import
        </Button>
      </footer>
    </Dialog>
  );
}
