import { Check, CircleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { messageOf } from "../../base/failure";
import { Button, CopyButton, Spinner } from "../../ui/controls";
import { labUrl } from "../address";
import { LESSONS } from "../lessons/lessons";
import { CHECKS } from "./readiness";
import { Reset } from "./reset";

export default function TeacherPage(): ReactNode {
  return (
    <article className="lab-page">
      <h1>For the teacher</h1>
      <p className="lead">
        Students need a browser and nothing else: no account, no key and no install. Timings and
        answers are in Fumehood's docs/teaching.md.
      </p>
      <h2>Before the class</h2>
      <Readiness />
      <p className="note">
        The check leaves out Python, which is a download of 13 MB. To try it and store it on this
        machine, choose Measure Python above the matrix.
      </p>
      <h2>Links</h2>
      <ul className="links">
        {LESSONS.map(({ id, title, minutes }) => {
          const link = `${labUrl()}#/lessons/${id}`;
          return (
            <li key={id}>
              <div>
                {title} <span className="note">{minutes} min</span>
                <br />
                <a href={link}>{link}</a>
              </div>
              <CopyButton text={link} />
            </li>
          );
        })}
      </ul>
      <h2>After the class</h2>
      <p>
        Each student downloads one text file from <a href="#/hand-in">Hand in</a>. Then reset any
        shared machine.
      </p>
      <div className="actions">
        <Reset />
      </div>
    </article>
  );
}

function Readiness(): ReactNode {
  /** By the check's name: the empty text if it passed, and undefined while it runs. */
  const [problems, setProblems] = useState<Record<string, string | undefined>>({});
  const isRunning = Object.values(problems).includes(undefined);

  async function check(): Promise<void> {
    setProblems({});
    for (const [name, run] of Object.entries(CHECKS)) {
      setProblems((all) => ({ ...all, [name]: undefined }));
      const problem = await run().then(() => "", messageOf);
      setProblems((all) => ({ ...all, [name]: problem }));
    }
  }

  return (
    <>
      <div className="actions">
        <Button kind="primary" aria-disabled={isRunning} onClick={() => isRunning || check()}>
          Check this machine
        </Button>
      </div>
      <ul className="checks" aria-label="Readiness" aria-live="polite">
        {Object.entries(problems).map(([name, problem]) => (
          <li key={name} data-failed={Boolean(problem)}>
            {problem === undefined ? (
              <Spinner />
            ) : problem ? (
              <CircleAlert role="img" aria-label="Failed:" />
            ) : (
              <Check role="img" aria-label="Passed:" />
            )}
            <div>
              {name}
              {problem && <p className="note">{problem}</p>}
            </div>
          </li>
        ))}
      </ul>
    </>
  );
}
