import { type ReactNode, useEffect, useState } from "react";
import type { Storage } from "../../storage/storage";
import { Button } from "../../ui/controls";

/** The tools that the user chose to always allow, and the way to take that back. */
export function Grants({ storage }: { storage: Storage }): ReactNode {
  const [tools, setTools] = useState<string[]>([]);
  useEffect(() => void storage.listGrants().then(setTools), [storage]);

  async function revoke(tool: string): Promise<void> {
    await storage.setGrant(tool, false);
    setTools(await storage.listGrants());
  }

  return tools.map((tool) => (
    <p key={tool} className="grant">
      <span>
        <code>{tool}</code> is always allowed
      </span>
      <Button kind="quiet" onClick={() => revoke(tool)}>
        Ask each time
      </Button>
    </p>
  ));
}
