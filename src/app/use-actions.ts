// What the user can do to a conversation. On the first screen there is none yet, so one is made.

import { useEffect, useState } from "react";
import { type Goal, isScripted, type Outcome } from "../log/events";
import { threadOf } from "../log/thread";
import type { OpenConversation, OpenPlayground } from "../playground";
import { attempting } from "../ui/attempt";
import { forkBefore } from "../ui/chat/history-actions";
import { problemOf } from "../ui/problem";
import { type Transfers, useTransfers } from "../ui/transfer/use-transfers";
import { goTo, linkTo } from "./route";
import { chooseFor, modelOf, optionsOf } from "./settings/models";
import type { SavedModel } from "./settings/settings";
import { STARTERS, type StarterName, scriptedModel, scriptedModelNamed } from "./starters/starters";
import type { OnProblem } from "./use-problems";

export interface Actions {
  /** Undefined on the first screen, and while one loads. */
  conversation?: OpenConversation;
  /** The id that the conversation has, or will have. */
  key: string;
  /** Says whether the message was saved. */
  send(text: string): Promise<boolean>;
  /** Rejects if the goal was not saved. */
  pursue(goal: Goal): Promise<void>;
  retry(): void;
  resume(): void;
  fork(at: number): Promise<boolean>;
  /** Says whether it was saved. */
  rewind(to: number): Promise<boolean>;
  /** Sends `text` in a fork made just before event `seq`, by default to this conversation's model. */
  resend(seq: number, text: string, model?: SavedModel): Promise<boolean>;
  show(conversation: OpenConversation): void;
  /** Shows a problem in this conversation, even if the user has gone to another by then. */
  report(message: string | undefined): void;
  transfers: Transfers;
  startEmpty(): void;
  compact(): void;
  setMemory(on: boolean): void;
  chooseSandbox(name: string): void;
  /** For a real model, the request is left in the box. */
  start(name: StarterName, model: "real" | "scripted"): Promise<boolean>;
}

interface Options {
  playground: OpenPlayground;
  id?: string;
  onProblem: OnProblem;
}

/** The turn goes on elsewhere, or can be resumed. */
const LEFT_FOR_ANOTHER: unknown[] = ["handed_over", "overtaken", "interrupted"];

/** The first screen's conversation has its id before it exists, so a draft can be filed under it. */
const reserve = (): { id: string; created?: Promise<OpenConversation> } => ({
  id: crypto.randomUUID(),
});

/** Gives a conversation its model, with the key and the settings as they are now. */
async function connect(
  conversation: OpenConversation,
  model = modelOf(conversation),
): Promise<void> {
  if (!model) return;
  await conversation.configure({ model: optionsOf(model) });
  chooseFor(conversation.id, model);
}

export function useActions({ playground, id, onProblem }: Options): Actions {
  const [opened, setOpened] = useState<OpenConversation>();
  const [next, setNext] = useState(reserve);
  if (id === next.id) setNext(reserve());
  const conversation = opened?.id === id ? opened : undefined;
  const report = (message: string | undefined): void => onProblem(message, id);
  const transfers = useTransfers({
    existing: conversation?.files,
    getConversation: () => current(),
    onProblem: report,
  });

  useEffect(() => {
    if (!id) return;
    let current = true;
    let isStored = false;
    function leave(problem: string): void {
      // Erasing changes the address without telling React, and then reloads.
      if (!current || location.hash !== linkTo(id)) return;
      goTo();
      onProblem(problem);
    }
    playground.open(id).then(
      (conversation) => {
        isStored = true;
        if (current) setOpened(conversation);
      },
      (error: unknown) => leave(problemOf(error)),
    );
    const stopWatching = playground.onListChange.add(() => {
      // A shared one has no record until it has been fetched.
      if (!isStored) return;
      const how = playground.storage.sharing() ? "or unshared elsewhere" : "in another tab";
      playground.storage.getConversation(id).then(
        (record) => record || leave(`That conversation was deleted ${how}.`),
        // The list fails too, and says why.
        () => {},
      );
    });
    const stopFollowing = playground.conversations.onCutOff.add(
      ({ parent, fork }) => parent === id && goTo(fork),
    );
    return () => {
      current = false;
      stopWatching();
      stopFollowing();
    };
  }, [playground, id, onProblem]);

  function show(conversation: OpenConversation): OpenConversation {
    setOpened(conversation);
    goTo(conversation.id);
    return conversation;
  }

  function current(): Promise<OpenConversation> {
    if (id) return playground.open(id);
    next.created ??= playground.createAs(next.id).then(show, (error: unknown) => {
      next.created = undefined;
      throw error;
    });
    return next.created;
  }

  const attempt = attempting(report);

  /** The chat shows how a turn ended, unless the failure was that it could not be saved. */
  async function watch(conversation: OpenConversation, outcome: Promise<Outcome>): Promise<void> {
    const { error } = await outcome;
    if (conversation.status === "interrupted" && !LEFT_FOR_ANOTHER.includes(error?.code))
      onProblem(error?.message, conversation.id);
  }

  /** A scripted run goes on as one. Any other turn takes the conversation's model as it is set now. */
  async function goOn(how: (conversation: OpenConversation) => Promise<Outcome>): Promise<void> {
    const conversation = await current();
    const last = threadOf(conversation.journal.events).findLast(
      (event) => event.type === "model_start",
    );
    if (last && isScripted(last.model))
      await conversation.configure({ model: scriptedModelNamed(last.model.name) });
    else await connect(conversation);
    await watch(conversation, how(conversation));
  }

  async function post(conversation: OpenConversation, text: string): Promise<void> {
    void watch(conversation, (await conversation.post(text)).outcome);
  }

  return {
    conversation,
    key: id ?? next.id,
    send: (text) =>
      attempt(async () => {
        // A question typed quickly is about the files that were added before it.
        await transfers.idle();
        const conversation = await current();
        const { events, savedState } = conversation.journal;
        // It would wait unseen and unsaved, so it goes back to the box.
        if (
          conversation.status === "running" &&
          !savedState.turn &&
          events.at(-1)?.type === "summary_start"
        ) {
          const stop = conversation.subscribe(() => {
            stop();
            report(undefined);
          });
          throw new Error(
            "The context is being compacted. Send this when that is done, or stop it.",
          );
        }
        await connect(conversation);
        await post(conversation, text);
      }),
    async pursue(goal) {
      await transfers.idle();
      const conversation = await current();
      await connect(conversation);
      void watch(conversation, (await conversation.postGoal(goal)).outcome);
    },
    retry: () =>
      attempt(() => goOn(async (conversation) => (await conversation.turns.retry()).outcome)),
    resume: () => attempt(() => goOn((conversation) => conversation.resume())),
    fork: (at) => attempt(async () => show(await (await current()).fork({ at }))),
    rewind: (to) => attempt(async () => (await current()).rewind({ to })),
    resend: (seq, text, model) =>
      // A failure may come once the fork is shown.
      attempting(onProblem)(async () => {
        const parent = await current();
        const fork = await forkBefore(parent, seq);
        await connect(fork, model ?? modelOf(parent))
          .then(() => post(fork, text))
          .finally(() => show(fork));
      }),
    show,
    report,
    transfers,
    chooseSandbox: (sandbox) => attempt(async () => (await current()).configure({ sandbox })),
    compact: () =>
      attempt(async () => {
        const conversation = await current();
        const before = conversation.journal.events.length;
        await connect(conversation);
        // The chat shows a summary that failed.
        await conversation.compact().catch((error: unknown) => {
          if (conversation.journal.events.at(-1)?.type !== "summary_error") throw error;
        });
        if (conversation.journal.events.length === before)
          report("There is nothing to compact yet.");
      }),
    setMemory: (memory) => attempt(async () => (await current()).configure({ memory })),
    startEmpty: () => attempt(current),
    start: (name, model) =>
      attempt(async () => {
        const { title, load } = STARTERS[name];
        const { files, request } = (await load()).default;
        const conversation = await playground.create({ files });
        await playground.rename(conversation.id, model === "real" ? title : `Scripted: ${title}`);
        if (model === "scripted") {
          await conversation.configure({ model: scriptedModel(name) });
          return post(show(conversation), request);
        }
        await playground.storage.setDraft(conversation.id, request);
        show(conversation);
      }),
  };
}
