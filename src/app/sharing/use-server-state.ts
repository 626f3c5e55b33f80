import { useSyncExternalStore } from "react";
import type { OpenPlayground } from "../../playground";
import type { ServerState } from "../../storage/sharing";

export const useServerState = (playground: OpenPlayground): ServerState | undefined =>
  useSyncExternalStore(playground.onListChange.add, () => playground.storage.sharing()?.state);
