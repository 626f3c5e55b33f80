import { Check, Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Prose } from "../../ui/chat/reply";
import { Button } from "../../ui/controls";
import { useLoaded } from "../../ui/use-loaded";
import { Controls } from "../experiment/controls";
import type { Experiment } from "../experiment/experiment";
import { RunView } from "../experiment/run-view";
import { useRun } from "../experiment/use-run";
import { AS_GIVEN, isDone, saveWork, useProgress, workOn } from "../progress";
import type { Lesson } from "./lessons";

interface Props {
  lesson: Lesson;
  next?: Lesson;
}

export default function LessonPage(props: Props): ReactNode {
  const { value: experiment, error } = useLoaded(props.lesson.load);
  if (error) throw new Error(error);
  return experiment && <Steps {...props} experiment={experiment} />;
}

function Steps({ lesson, next, experiment }: Props & { experiment: Experiment }): ReactNode {
  const { id, title, intro, sections, choices, files } = lesson;
  const work = workOn(useProgress(), id);
  const run = useRun(id, experiment, files);
  const [showsAnswer, setShowsAnswer] = useState(false);
  const hasRun = work.runs.length > 0;
  const hasChanged = isDone(work) || work.runs.some(({ setup }) => setup !== AS_GIVEN);
  const right = choices.find(({ isRight }) => isRight)?.text;

  return (
    <div className="experiment">
      <article className="lab-page">
        <h1>{title}</h1>
        <Prose text={intro} />

        <Step name="Predict" text={sections.Predict} done={work.prediction !== undefined}>
          <fieldset
            className="choices"
            aria-label="Your prediction"
            disabled={work.latest !== undefined}
          >
            {choices.map(({ text }) => (
              <label key={text} className="checkbox">
                <input
                  type="radio"
                  name="prediction"
                  checked={work.prediction === text}
                  onChange={() => saveWork(id, { prediction: text })}
                />
                {text}
              </label>
            ))}
          </fieldset>
        </Step>

        <Step
          name="Run"
          text={sections.Run}
          done={hasRun}
          waitsFor={!work.prediction && "Predict first."}
        >
          <div className="actions">
            <Button
              kind={hasRun ? "plain" : "primary"}
              icon={Play}
              onClick={() => run.start("as given")}
            >
              Run
            </Button>
          </div>
        </Step>

        <Step
          name="Change"
          text={sections.Change}
          done={hasChanged}
          waitsFor={!hasRun && "Run it first."}
        >
          <Controls run={run} task={sections.Change} />
          <div className="actions">
            <Button kind="primary" icon={Play} onClick={() => run.start("as changed")}>
              Run with these changes
            </Button>
          </div>
          <ol className="runs" aria-label="Your runs">
            {[...work.runs.entries()].map(([at, { setup, result }]) => (
              <li key={at}>
                {result} <span className="note">{setup}</span>
              </li>
            ))}
          </ol>
        </Step>

        <Step
          name="Explain"
          text={sections.Explain}
          done={isDone(work)}
          waitsFor={!hasChanged && "Change something, and run it again."}
        >
          <textarea
            aria-label="Your explanation"
            rows={4}
            maxLength={5000}
            value={work.explanation}
            onChange={({ target }) => saveWork(id, { explanation: target.value })}
          />
          <div className="actions">
            <Button
              disabled={!isDone(work)}
              aria-expanded={showsAnswer}
              onClick={() => setShowsAnswer(!showsAnswer)}
            >
              Compare with ours
            </Button>
            <a className="button quiet" href={next ? `#/lessons/${next.id}` : "#/bench"}>
              {next ? "Next lesson" : "On to the bench"}
            </a>
          </div>
          {showsAnswer && (
            <section className="inset answer" aria-label="Our answer">
              <p>
                <strong>{work.prediction === right ? "You predicted it:" : "What happens:"}</strong>{" "}
                {right}
              </p>
              <Prose text={sections.Answer} />
            </section>
          )}
        </Step>
      </article>
      <RunView run={run} />
    </div>
  );
}

interface StepProps {
  name: string;
  text: string;
  done: boolean;
  /** What has to come first. Until then the step is closed, so that it gives nothing away. */
  waitsFor?: string | false;
  children: ReactNode;
}

function Step({ name, text, done, waitsFor, children }: StepProps): ReactNode {
  return (
    <section className="lesson-step" aria-label={name}>
      <h2>
        <span className="lesson-mark" data-done={done}>
          {done && <Check role="img" aria-label="Done:" />}
        </span>
        {name}
      </h2>
      {waitsFor ? (
        <p className="note">{waitsFor}</p>
      ) : (
        <>
          <Prose text={text} />
          {children}
        </>
      )}
    </section>
  );
}
