import type { ReactNode } from "react";
import type { OpenPlayground } from "../../playground";
import { Dialog } from "../../ui/dialog";
import { RegistrySection } from "../packages/registry-section";
import { ServerSection } from "../sharing/server-section";
import { FetchSection } from "./fetch-section";
import { McpSection } from "./mcp-section";
import { SearchSection } from "./search-section";

interface Props {
  playground: OpenPlayground;
  onClose(): void;
}

export default function ConnectionsDialog({ playground, onClose }: Props): ReactNode {
  return (
    <Dialog title="Connections" wide onClose={onClose}>
      <div className="dialog-body connections">
        <p className="note">
          A connection's tools reach the agent from its next turn. Calls need your approval, and
          their input leaves this browser.
        </p>
        <McpSection />
        <SearchSection />
        <FetchSection />
        <RegistrySection />
        <ServerSection playground={playground} />
      </div>
    </Dialog>
  );
}
