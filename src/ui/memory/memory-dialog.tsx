import { CircleAlert, CircleCheck } from "lucide-react";
import { type ReactNode, useDeferredValue, useState } from "react";
import { attempting } from "../attempt";
import { Button } from "../controls";
import { Dialog } from "../dialog";
import { JobProgress, useJobs } from "../transfer/use-jobs";
import { DocumentsSection } from "./documents";
import { FactsSection } from "./facts";
import { InstructionsSection } from "./instructions";
import type { Section } from "./open-memory";
import { MemoryPage, type Page, type Report } from "./page";
import { Results } from "./results";
import { ReviewSection } from "./review";
import { SkillsSection } from "./skills";
import { useRecords } from "./use-records";

const MAX_PROBLEMS_SHOWN = 20;

export interface MemoryDialogProps extends Omit<Page, "attempt" | "run"> {
  title: string;
  section: Section;
  /** The controls that depend on the application's settings. */
  consolidation: ReactNode;
  options: ReactNode;
}

export function MemoryDialog({
  title,
  section: first,
  consolidation,
  options,
  ...shared
}: MemoryDialogProps): ReactNode {
  const [section, setSection] = useState(first);
  const [typed, setTyped] = useState("");
  const query = useDeferredValue(typed.trim());
  const [report, setReport] = useState<Report>({});
  const onProblem = (problem?: string): void => setReport({ problems: problem ? [problem] : [] });
  const { start, progress } = useJobs(onProblem);
  const proposals = useRecords(shared.memory, "proposal")?.length ?? 0;

  const page: Page = {
    ...shared,
    run: (title, job) => start(title, async (task) => setReport(await job(task))),
    attempt: attempting(onProblem),
  };
  const sections: Record<Section, ReactNode> = {
    Facts: <FactsSection />,
    Documents: <DocumentsSection />,
    Skills: <SkillsSection />,
    Instructions: <InstructionsSection />,
    Review: <ReviewSection>{consolidation}</ReviewSection>,
    Options: options,
  };
  const { done, undo, problems = [] } = report;

  return (
    <Dialog wide title={title} onClose={shared.onLeave}>
      <div className="memory">
        <input
          type="search"
          data-first
          aria-label="Search memory"
          placeholder="Search memory and conversations"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <div className="tabs">
          {(Object.keys(sections) as Section[]).map((each) => (
            <button
              key={each}
              type="button"
              aria-pressed={query === "" && each === section}
              onClick={() => {
                setSection(each);
                setTyped("");
                setReport({});
              }}
            >
              {each}
              {each === "Review" && proposals > 0 && <span className="count">{proposals}</span>}
            </button>
          ))}
        </div>
        <section className="memory-section" aria-label={query === "" ? section : "Results"}>
          <MemoryPage value={page}>
            {query === "" ? sections[section] : <Results query={query} />}
          </MemoryPage>
        </section>
        {progress && <JobProgress {...progress} />}
        <div role="status">
          {done && (
            <div className="notice">
              <CircleCheck />
              <p>{done}</p>
              {undo && <Button onClick={() => page.attempt(undo)}>Undo</Button>}
            </div>
          )}
        </div>
        {problems.length > 0 && (
          <div className="notice failed" role="alert">
            <CircleAlert />
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
            <p className="verbatim" tabIndex={0}>
              {problems.slice(0, MAX_PROBLEMS_SHOWN).join("\n")}
              {problems.length > MAX_PROBLEMS_SHOWN &&
                `\nand ${problems.length - MAX_PROBLEMS_SHOWN} more`}
            </p>
          </div>
        )}
      </div>
    </Dialog>
  );
}
