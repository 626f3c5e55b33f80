// The settings, as they apply to the conversation that is open.
import { type ReactNode, useCallback } from "react";
import type { OpenPlayground } from "../../playground";
import { useLoaded } from "../../ui/use-loaded";
import { chooseFor, modelOf, saveModel } from "./models";
import type { SavedModel, Settings } from "./settings";
import { SettingsDialog } from "./settings-dialog";

/** What the user asked for before there was a model. */
export interface Waiting {
  /** Tells them that it will be done. */
  next: string;
  act(): void;
}

interface Props {
  playground: OpenPlayground;
  openId?: string;
  /** Takes the choice, in place of the open conversation and of new ones. */
  onFork?(model: SavedModel): void;
  waiting?: Waiting;
  onSettings(settings: Settings): void;
  onClose(): void;
}

export default function ModelDialog(props: Props): ReactNode {
  const { playground, openId, onFork, waiting, onSettings, onClose } = props;
  const findCurrent = useCallback(async () => {
    // The page says why a conversation does not open.
    const conversation = openId ? await playground.open(openId).catch(() => undefined) : undefined;
    return { current: modelOf(conversation) };
  }, [playground, openId]);
  const { value: found } = useLoaded(findCurrent);

  function choose(model: SavedModel): void {
    if (openId && !onFork) chooseFor(openId, model);
    onSettings(saveModel(model, !onFork));
    onClose();
    onFork?.(model);
    waiting?.act();
  }

  return (
    found && (
      <SettingsDialog
        current={found.current}
        next={onFork ? "Saving sends the message, in a fork." : waiting?.next}
        onChoose={choose}
        onChange={onSettings}
        onClose={onClose}
      />
    )
  );
}
