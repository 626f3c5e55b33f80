import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { messageOf } from "../../base/failure";
import type { Task } from "../../base/pace";
import type { Memory } from "../../memory/memory";
import { Button } from "../controls";
import { plural } from "../format";
import { pick } from "../transfer/pick";
import { listingOf, type Source } from "../transfer/sources";
import { Entries, Entry } from "./entry";
import { type Report, usePage } from "./page";
import { useRecords } from "./use-records";

export function DocumentsSection(): ReactNode {
  const { memory, run, show } = usePage();
  const documents = useRecords(memory, "document");
  const add = (sources: Source[]): void =>
    run("Adding documents", (task) => addDocuments(memory, sources, task));
  return (
    <>
      <div className="add-row">
        <p className="note">
          Reference material that the agent searches and cites in every conversation.
        </p>
        <Button icon={Plus} onClick={() => pick("files", add)}>
          Add documents
        </Button>
      </div>
      <Entries
        items={documents?.toReversed()}
        empty="No documents yet. Add PDF, Word, Markdown or text files, or a zip of them."
      >
        {(document) => (
          <Entry
            key={document.id}
            record={document}
            onSave={(text) => memory.documents.add(document.name, text)}
          >
            <button type="button" className="link" onClick={() => show({ id: document.id })}>
              {document.name}
            </button>{" "}
            <span className="note">{plural(document.text.length, "character")}</span>
          </Entry>
        )}
      </Entries>
    </>
  );
}

async function addDocuments(memory: Memory, sources: Source[], task: Task): Promise<Report> {
  const problems: string[] = [];
  let added = 0;
  for (const source of sources) {
    const { files, skipped } = await listingOf(source, task);
    problems.push(...skipped.map(({ path, reason }) => `${path}: ${reason}`));
    for (const [done, { path, read }] of files.entries()) {
      task.signal?.throwIfAborted();
      task.onProgress?.(done, files.length);
      try {
        await memory.documents.add(path, await read(), task.signal);
        added++;
      } catch (error) {
        task.signal?.throwIfAborted();
        const message = messageOf(error);
        problems.push(message.startsWith(path) ? message : `${path}: ${message}`);
      }
    }
  }
  return { done: added > 0 ? `Added ${plural(added, "document")}.` : undefined, problems };
}
