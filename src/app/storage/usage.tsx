import { type ReactNode, useState } from "react";
import { isSafari } from "../../base/safari";
import type { Storage } from "../../storage/storage";
import { Button } from "../../ui/controls";
import { plural } from "../../ui/format";
import { formatSize, MEGABYTE } from "../../workspace/files";
import { totalSize } from "../../workspace/transfer/incoming";
import { askForPersistence, usePersistence } from "./persistence";

export interface Measures extends StorageEstimate {
  conversations: number;
  forks: number;
  variableBytes: number;
  packageBytes: number;
  persisted: boolean;
}

export async function measure(storage: Storage): Promise<Measures> {
  const listed = new Set((await storage.listConversations()).map(({ id }) => id));
  return {
    // WebKitGTK has no `navigator.storage`.
    ...(await navigator.storage?.estimate()),
    conversations: listed.size,
    forks: (await storage.listForks()).filter(({ id }) => listed.has(id)).length,
    variableBytes: await storage.heaps.size(),
    packageBytes: totalSize(await storage.packages.all()),
    persisted: (await navigator.storage?.persisted()) ?? false,
  };
}

const SAFARI_CLEARS =
  "Safari clears a site after a week without a visit, unless it is installed. Back up here, choose Add to Dock or Add to Home Screen in Safari's Share menu, and restore the backup there.";

const isInstalled = (): boolean => matchMedia("(display-mode: standalone)").matches;

const GIGABYTE = 1024 * MEGABYTE;

export const formatSpace = (bytes: number): string =>
  bytes < GIGABYTE ? formatSize(bytes) : `${(bytes / GIGABYTE).toFixed(1)} GB`;

export function Usage({ measures }: { measures?: Measures }): ReactNode {
  const { usage = 0, quota = 0, conversations = 0, forks = 0 } = measures ?? {};
  const persistent = usePersistence() ?? measures?.persisted;
  const [refused, setRefused] = useState(false);
  return (
    <>
      <div className="usage">
        <p>
          <strong>{measures ? (quota ? formatSpace(usage) : "Size unknown") : "Measuring…"}</strong>
          {quota > 0 && ` used of about ${formatSpace(quota)}`}
        </p>
        <p className="note">
          {measures && plural(conversations, "conversation")}
          {forks > 0 && `, including ${plural(forks, "fork")}`}
        </p>
        <progress aria-label="Storage used" value={usage} max={quota || 1} />
      </div>
      <div className="storage-row">
        <p>
          {persistent ? "Storage is persistent" : "Storage is not persistent"}
          <span className="note" role="status">
            {persistent
              ? "The browser will keep it when the disk runs low. Clearing site data still erases it."
              : `${refused ? "The browser said no. It" : "The browser"} may erase all of it when the disk runs low or the site goes unused, so keep a backup.`}
          </span>
          {isSafari() && !isInstalled() && <span className="note">{SAFARI_CLEARS}</span>}
        </p>
        {!persistent && (
          <Button onClick={() => askForPersistence().then((granted) => setRefused(!granted))}>
            Ask to keep it
          </Button>
        )}
      </div>
    </>
  );
}
