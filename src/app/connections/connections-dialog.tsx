import type { ReactNode } from "react";
import { Dialog } from "../../ui/dialog";
import { RegistrySection } from "../packages/registry-section";
import { FetchSection } from "./fetch-section";
import { McpSection } from "./mcp-section";
import { SearchSection } from "./search-section";

export default function ConnectionsDialog({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Dialog title="Connections" wide onClose={onClose}>
      <div className="dialog-body connections">
        <p className="note">
          Each gives the agent more tools, from its next turn. Calls need your approval, and their
          input leaves this browser.
        </p>
        <McpSection />
        <SearchSection />
        <FetchSection />
        <RegistrySection />
      </div>
    </Dialog>
  );
}
