import { createContext, useSyncExternalStore } from "react";
import type { Held, HeldCalls } from "../../playground";

export const OpenInbox = createContext<HeldCalls | undefined>(undefined);

const NONE: readonly Held[] = [];
const never = () => () => {};

export const useHeld = (inbox: HeldCalls | undefined): readonly Held[] =>
  useSyncExternalStore(inbox?.onChange.add ?? never, () => inbox?.held ?? NONE);
