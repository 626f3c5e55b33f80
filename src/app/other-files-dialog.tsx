import { type ReactNode, useCallback, useState } from "react";
import type { OpenPlayground } from "../playground";
import { Button, Checkbox, Form, Spinner } from "../ui/controls";
import { Dialog } from "../ui/dialog";
import { baseName, plural } from "../ui/format";
import { problemOf } from "../ui/problem";
import { useFormProblem } from "../ui/use-form-problem";
import { useLoaded } from "../ui/use-loaded";
import { formatSize } from "../workspace/files";
import { Field, TextField } from "./settings/field";

const TITLE = "Files from another conversation";
const MAX_LISTED = 100;

interface Props {
  playground: OpenPlayground;
  /** The latest first, and not the one that is open. */
  others: { id: string; title: string }[];
  onAdd(files: File[]): void;
  onClose(): void;
}

export default function OtherFilesDialog({ playground, others, onAdd, onClose }: Props): ReactNode {
  const [id, setId] = useState(others[0]?.id);
  const [filter, setFilter] = useState("");
  const [chosen, setChosen] = useState<string[]>([]);
  const [problem, setProblem] = useFormProblem([id, chosen]);
  const { value, error } = useLoaded(
    useCallback(async () => {
      const workspace = id === undefined ? undefined : (await playground.open(id)).files.saved;
      return { id, workspace, files: (await workspace?.list()) ?? [] };
    }, [playground, id]),
  );
  const { workspace, files } = (value?.id === id && value) || {};
  if (id === undefined)
    return (
      <Dialog title={TITLE} onClose={onClose}>
        <p className="dialog-body">There is no other conversation yet.</p>
      </Dialog>
    );

  async function add(): Promise<void> {
    if (!workspace) return;
    const read = async (path: string): Promise<File> =>
      new File([(await workspace.read(path)) as Uint8Array<ArrayBuffer>], baseName(path));
    try {
      onAdd(await Promise.all(chosen.map(read)));
      onClose();
    } catch (error) {
      setProblem(problemOf(error));
    }
  }

  const wanted = filter.trim().toLowerCase();
  const found = files?.filter(({ path }) => path.toLowerCase().includes(wanted));
  return (
    <Dialog title={TITLE} onClose={onClose}>
      <Form onSubmit={add}>
        <div className="dialog-body">
          <Field label="Conversation">
            {(control) => (
              <select
                id={control.id}
                data-first
                value={id}
                onChange={({ target }) => {
                  setId(target.value);
                  setChosen([]);
                }}
              >
                {others.map((each) => (
                  <option key={each.id} value={each.id}>
                    {each.title || "Untitled"}
                  </option>
                ))}
              </select>
            )}
          </Field>
          <TextField label="Find a file" type="search" value={filter} onChange={setFilter} />
          {!found && !error && <Spinner />}
          {found?.slice(0, MAX_LISTED).map(({ path, size }) => (
            <Checkbox
              key={path}
              checked={chosen.includes(path)}
              hint={formatSize(size)}
              onChange={(on) =>
                setChosen(on ? [...chosen, path] : chosen.filter((each) => each !== path))
              }
            >
              <span className="verbatim">{path}</span>
            </Checkbox>
          ))}
          {found?.length === 0 && (
            <p className="note">{files?.length ? "No file has that name." : "It has no files."}</p>
          )}
          {found && found.length > MAX_LISTED && (
            <p className="note">Type a name to find the other {found.length - MAX_LISTED}.</p>
          )}
          {(problem ?? error) && (
            <p className="notice failed" role="alert">
              {problem ?? error}
            </p>
          )}
        </div>
        <footer>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" kind="primary" disabled={chosen.length === 0}>
            Add {chosen.length > 0 && plural(chosen.length, "file")}
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
