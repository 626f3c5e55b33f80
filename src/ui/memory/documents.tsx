import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { Task } from "../../base/pace";
import type { Memory } from "../../playground";
import type { DocumentRecord } from "../../storage/memory-records";
import { Button } from "../controls";
import { plural } from "../format";
import { problemOf } from "../problem";
import { listingOf } from "../transfer/listings";
import { pick } from "../transfer/pick";
import type { Source } from "../transfer/sources";
import { Entries, Entry } from "./entry";
import { type AskAbout, useNamesakes } from "./namesakes";
import { type Report, reportOn, usePage } from "./page";
import { useRecords } from "./use-records";

export function DocumentsSection(): ReactNode {
  const { memory, run, show } = usePage();
  const documents = useRecords(memory, "document");
  const [ask, question] = useNamesakes("document");
  const add = (sources: Source[]): void =>
    run("Adding documents", (task) => addDocuments(memory, sources, task, ask));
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
        empty="No documents yet. Add PDF, Word, PowerPoint, Markdown or text files, or a zip of them."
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
      {question}
    </>
  );
}

async function addDocuments(
  memory: Memory,
  sources: Source[],
  task: Task,
  ask: AskAbout,
): Promise<Report> {
  const { documents } = memory;
  const problems: string[] = [];
  const counts = { Added: 0, "Already had": 0 };
  const namesakes: { name: string; text: string }[] = [];
  for (const source of sources) {
    const { files, skipped } = await listingOf(source, task);
    problems.push(...skipped.map(({ path, reason }) => `${path}: ${reason}`));
    for (const [done, { path, read }] of files.entries()) {
      task.signal?.throwIfAborted();
      task.onProgress?.(done, files.length);
      try {
        const text = await documents.textOf(path, await read(), task.signal);
        const old = await documents.named(path);
        if (!old) await documents.add(path, text);
        if (old && old.text !== text) namesakes.push({ name: path, text });
        else counts[old ? "Already had" : "Added"]++;
      } catch (error) {
        task.signal?.throwIfAborted();
        const message = problemOf(error);
        problems.push(message.startsWith(path) ? message : `${path}: ${message}`);
      }
    }
  }

  const answer = namesakes.length > 0 && (await ask(namesakes.map(({ name }) => name)));
  const replaced: DocumentRecord[] = [];
  for (const { name, text } of namesakes) {
    const old = await documents.named(name);
    if (answer === "skip") counts["Already had"]++;
    else if (answer === "replace" && old) {
      await documents.add(name, text);
      replaced.push(old);
    } else {
      await documents.add(await documents.freeName(name), text);
      counts.Added++;
    }
  }
  return { ...reportOn(memory, "document", counts, replaced), problems };
}
