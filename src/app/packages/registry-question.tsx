import { createRoot } from "react-dom/client";
import { untilAborted } from "../../base/abort";
import { Queue } from "../../base/queue";
import { Button } from "../../ui/controls";
import { Dialog } from "../../ui/dialog";
import { isAllowed, setAllowed } from "./registry";

/** One answer settles those that wait behind it. */
const questions = new Queue();

/** An install may come from any conversation or terminal, so this belongs to no view. */
export function askAbout(address: string, signal: AbortSignal): Promise<boolean> {
  return questions.run(async () => {
    if (isAllowed(address)) return true;
    signal.throwIfAborted();
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const holder = document.createElement("div");
    holder.style.display = "contents";
    document.querySelector(".app")?.append(holder);
    const root = createRoot(holder);
    root.render(
      <Dialog
        title={`Install packages from ${new URL(address).host}?`}
        onClose={() => resolve(false)}
      >
        <p className="dialog-body">
          A command or an import wants to fetch packages. Only their names and versions are sent.
          The packages run in the sandbox, which still has no network. You are asked once for each
          host, and can change this in Connections.
        </p>
        <footer>
          <Button data-first onClick={() => resolve(false)}>
            Not now
          </Button>
          <Button kind="primary" onClick={() => resolve(true)}>
            Allow
          </Button>
        </footer>
      </Dialog>,
    );
    const isAgreed = await untilAborted(promise, signal).finally(() => {
      root.unmount();
      holder.remove();
    });
    if (isAgreed) setAllowed(address, true);
    return isAgreed;
  });
}
