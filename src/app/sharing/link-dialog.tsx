import type { ReactNode } from "react";
import type { OpenPlayground } from "../../playground";
import { Button } from "../../ui/controls";
import { Dialog } from "../../ui/dialog";
import { goTo } from "../route";
import { JobStatus, useJob } from "../settings/use-job";
import { readLink } from "./link";
import { hostOf, ownLogin, tryLogin } from "./logins";
import { saveLinkLogin } from "./save-login";

interface Props {
  playground: OpenPlayground;
  fragment: string;
  onClose(): void;
}

/** Anyone can make a link, so its server is not contacted until the user agrees. */
export default function LinkDialog({ playground, fragment, onClose }: Props): ReactNode {
  const link = readLink(fragment);
  const own = ownLogin();
  const job = useJob();

  async function open(signal: AbortSignal): Promise<undefined> {
    if (!link) return;
    const { canWrite, ids } = await tryLogin(playground, link.login);
    // Or the reader's forks would go to a server that they did not choose.
    if (canWrite)
      throw new Error("This link's credentials can write, so it was not opened. Ask for another.");
    if (!ids.includes(link.id)) throw new Error("That conversation is no longer shared.");
    if (signal.aborted) return;
    await saveLinkLogin(link.login);
    await playground.checkServer();
    await playground.open(link.id);
    if (signal.aborted) return;
    goTo(link.id);
    onClose();
  }

  return (
    <Dialog title="Open a shared conversation" onClose={onClose}>
      <div className="dialog-body">
        {link ? (
          <>
            <p>
              This link reads a conversation from <strong>{hostOf(link.login)}</strong>. Opening it
              connects to that server, which sees your IP address, and keeps a copy in this browser.
            </p>
            <p className="note">
              None of your conversations or keys are sent. The link's credentials last until this
              tab closes.
              {own &&
                ` Your own server, ${hostOf(own)}, stays saved. This tab leaves it until you choose Stop reading, under Connections.`}
            </p>
          </>
        ) : (
          <p>This link is damaged or cut short. Ask for it again.</p>
        )}
        <JobStatus state={job.state} />
      </div>
      <footer>
        <Button data-first onClick={onClose}>
          Cancel
        </Button>
        {link && (
          <Button
            kind="primary"
            onClick={() => job.state?.kind === "busy" || job.run("Opening…", open)}
          >
            Connect and open
          </Button>
        )}
      </footer>
    </Dialog>
  );
}
