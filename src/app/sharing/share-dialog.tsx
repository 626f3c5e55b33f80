import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import type { OpenConversation, OpenPlayground } from "../../playground";
import { Button } from "../../ui/controls";
import { Dialog } from "../../ui/dialog";
import { problemOf } from "../../ui/problem";
import { useConversation } from "../../ui/use-conversation";
import { type JobState, JobStatus } from "../settings/use-job";
import { LinkForm } from "./link-form";
import { hostOf, linkLogin, ownLogin } from "./logins";
import { ServerSection } from "./server-section";
import { useServerState } from "./use-server-state";

const CHANGES = {
  share: { busy: "Sending it to the server. Large files take a while…", done: "It is shared." },
  unshare: {
    busy: "Fetching its files, and taking it off the server…",
    done: "It is off the server, and stays in this browser.",
  },
};

type Change = keyof typeof CHANGES;

/** A change cannot be stopped halfway, so it outlasts the dialog, which finds it again. */
const underWay = new WeakMap<OpenConversation, { change: Change; work: Promise<void> }>();

interface Props {
  playground: OpenPlayground;
  conversation: OpenConversation;
  onProblem(message: string): void;
  onClose(): void;
}

export default function ShareDialog({ playground, conversation, ...props }: Props): ReactNode {
  const server = useServerState(playground);
  const shared = useConversation(conversation, ({ shared }) => shared);
  const { state, begin } = useChange(conversation, props.onProblem);
  const own = linkLogin() ? undefined : ownLogin();
  const isReady = own && server?.kind === "connected" && server.canWrite;
  const isBusy = state?.kind === "busy";
  // It does not turn into its opposite while the work goes on.
  const change = underWay.get(conversation)?.change ?? (shared ? "unshare" : "share");

  return (
    <Dialog title="Share" onClose={props.onClose}>
      <div className="dialog-body connections">
        {!isReady && <p>Sharing needs a connected server, with credentials that can write.</p>}
        {!isReady && <ServerSection playground={playground} />}
        {isReady && change === "share" && <Terms host={hostOf(own)} />}
        {isReady && change === "unshare" && (
          <>
            <p>
              This conversation is shared on {hostOf(own)}. Everyone with credentials for that
              account can read it.
            </p>
            <p className="note">
              Unsharing takes it off the server for everyone, with all the forks and subagents that
              were shared with it. The copies in this browser stay, and others keep what they have
              fetched.
            </p>
          </>
        )}
        <JobStatus state={state} />
        {isReady && shared && !isBusy && (
          <LinkForm playground={playground} id={conversation.id} own={own} />
        )}
      </div>
      <footer>
        <Button data-first onClick={props.onClose}>
          {change === "share" && !state ? "Cancel" : "Done"}
        </Button>
        {isReady && (
          <Button
            kind={change === "share" ? "primary" : "plain"}
            aria-disabled={isBusy}
            onClick={() => begin(change)}
          >
            {change === "share" ? "Share" : "Unshare"}
          </Button>
        )}
      </footer>
    </Dialog>
  );
}

function Terms({ host }: { host: string }): ReactNode {
  return (
    <dl className="share-terms">
      <dt>What goes to {host}</dt>
      <dd>
        The messages, the tool results and every version of the files, with this conversation's
        forks and subagents. Later forks go too.
      </dd>
      <dt>Who can read it</dt>
      <dd>
        Everyone with credentials for that account, and whoever runs the server. It is not
        end-to-end encrypted.
      </dd>
      <dt>What writers can do</dt>
      <dd>
        Send messages, edit files and delete it. They can steer a turn that runs on your key, and
        approve its calls.
      </dd>
      <dt>What stays here</dt>
      <dd>
        Your keys, grants, memory and variables. Memory is switched off for this conversation.
      </dd>
    </dl>
  );
}

function useChange(conversation: OpenConversation, onProblem: (message: string) => void) {
  const [state, setState] = useState<JobState>();
  const isOpen = useRef(false);

  function follow(): void {
    const { change, work } = underWay.get(conversation) ?? {};
    if (!change) return;
    setState({ kind: "busy", message: CHANGES[change].busy });
    work?.then(
      () => setState({ kind: "good", message: CHANGES[change].done }),
      (error: unknown) => setState({ kind: "bad", message: problemOf(error) }),
    );
  }

  const onOpen = useEffectEvent(follow);
  useEffect(() => {
    isOpen.current = true;
    onOpen();
    return () => {
      isOpen.current = false;
    };
  }, []);

  function begin(change: Change): void {
    if (underWay.has(conversation)) return;
    const work = conversation[change]().finally(() => underWay.delete(conversation));
    underWay.set(conversation, { change, work });
    work.catch((error: unknown) => {
      if (!isOpen.current) onProblem(`It was not ${change}d. ${problemOf(error)}`);
    });
    follow();
  }

  return { state, begin };
}
