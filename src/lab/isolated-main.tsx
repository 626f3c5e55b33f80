// WebContainer needs isolation headers, under which the other runners' requests could not be judged.
import { type ReactNode, useState } from "react";
import { webcontainer } from "../sandbox/webcontainer";
import { Button, Checkbox } from "../ui/controls";
import { MatrixTable } from "./matrix/matrix-table";
import { type Measuring, measureRows, type Rows } from "./matrix/measure";
import { MeasureBar } from "./matrix/measure-bar";
import { PROBE_NAMES } from "./matrix/probes";
import { progress, saveProgress, useProgress } from "./progress";
import { page } from "./runners/page";
import { sandboxed } from "./runners/sandboxed";
import { start } from "./start";

const LAB = new URL("..", location.href);

const provider = webcontainer({ coep: "credentialless" });

/** The other conversation has a sandbox too, as it would once it had run anything. */
async function measure(measuring: Measuring): Promise<void> {
  const runner = sandboxed(provider);
  let neighbour: ReturnType<typeof provider.create> | undefined;
  const WebContainer: typeof runner = {
    async run(job) {
      if (job.program === "probes/files") {
        neighbour = provider.create();
        await (await neighbour).run({ code: "", files: { "diary.txt": measuring.dummies.diary } });
      }
      return runner.run(job);
    },
  };
  await measureRows({ Page: page, WebContainer }, measuring).finally(() =>
    neighbour?.then((sandbox) => sandbox.delete()).catch(() => {}),
  );
}

function IsolatedPage(): ReactNode {
  const [agreed, setAgreed] = useState(false);
  const [rows, setRows] = useState<Rows>({});
  const [measuring, setMeasuring] = useState<Rows>();
  const { largeType } = useProgress();
  return (
    <main className="fumehood lab alone" data-large={largeType}>
      <article className="lab-page wide">
        <p>
          <a href={LAB.href}>Back to the lab</a>
        </p>
        <h1>WebContainer</h1>
        <p className="lead">
          The same probes, with the page as the control. The row joins your matrix. Fumehood's own
          tests have met only a stand-in for this runtime, so your result may be news.
        </p>
        {!crossOriginIsolated && (
          <div className="notice">
            <p>
              This page is not isolated yet. A reload mends that, unless the browser is Safari or
              Firefox for Android.
            </p>
            <Button onClick={() => location.reload()}>Reload</Button>
          </div>
        )}
        <div className="inset consent">
          <p>
            {provider.consent?.text}
            {Object.entries(provider.consent?.links ?? {}).map(([text, href]) => (
              <a key={href} href={href} target="_blank" rel="noreferrer">
                {text}
              </a>
            ))}
          </p>
          <Checkbox checked={agreed} onChange={setAgreed} hint="Nothing is loaded until you agree.">
            I agree
          </Checkbox>
        </div>
        <MeasureBar
          lab={LAB}
          choices={[{ label: "Measure", total: 2 * PROBE_NAMES.length, measure }]}
          disabled={!agreed}
          onRows={setMeasuring}
          onMeasured={(measured) => {
            setRows(measured);
            const { WebContainer } = measured;
            if (WebContainer) saveProgress({ rows: { ...progress().rows, WebContainer } });
          }}
        />
        <MatrixTable runners={["Page", "WebContainer"]} rows={measuring ?? rows} />
      </article>
    </main>
  );
}

start(LAB, <IsolatedPage />);
