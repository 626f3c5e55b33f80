import { useEffect, useRef, useState } from "react";
import { listModels, testModel } from "../../models/check";
import type { Server } from "../../models/client";
import type { ModelFacts } from "../../models/facts";
import { windowAdvice } from "../../models/facts";
import type { ModelOptions } from "../../models/model";
import { formatDuration, plural } from "../../ui/format";
import { problemOf } from "../../ui/problem";
import type { JobState } from "./use-job";

interface ServerCheck {
  models: string[];
  /** How the listing of models went. */
  listing: string;
  result?: JobState;
  /** What the last test learnt of the model. */
  facts?: ModelFacts;
  list(server: Server): void;
  test(model: ModelOptions): void;
  /** Shows what `action` throws as the result. */
  attempt(action: () => void): void;
  cancel(): void;
  reset(): void;
}

const NOT_LISTED = { models: [], listing: "Choose one that can call tools." };

/** Talks to a server for the settings. A result lasts only while `subject`, all that it depends on, stays the same. */
export function useServerCheck(subject?: unknown): ServerCheck {
  const [listed, setListed] = useState<Pick<ServerCheck, "models" | "listing">>(NOT_LISTED);
  const [result, setResult] = useState<JobState>();
  const [facts, setFacts] = useState<ModelFacts>();
  const pending = useRef<{ asked?: string; list?: AbortController; test?: AbortController }>({});

  function restart(kind: "list" | "test"): AbortSignal {
    pending.current[kind]?.abort();
    const controller = new AbortController();
    pending.current[kind] = controller;
    return controller.signal;
  }
  useEffect(
    () => () => {
      pending.current.list?.abort();
      pending.current.test?.abort();
    },
    [],
  );

  useEffect(() => {
    restart("test");
    setResult(undefined);
  }, [JSON.stringify(subject)]);

  async function list(server: Server): Promise<void> {
    if (pending.current.asked === JSON.stringify(server)) return;
    pending.current.asked = JSON.stringify(server);
    const signal = restart("list");
    setListed({ models: [], listing: "Asking the server for its models…" });
    const next = await listModels(server, signal).then(
      (models) => ({
        models,
        listing: `The server lists ${plural(models.length, "model")}. Choose one that can call tools.`,
      }),
      (error: unknown) => ({ models: [], listing: `No list of models. ${problemOf(error)}` }),
    );
    if (signal.aborted) return;
    if (next.models.length === 0) pending.current.asked = undefined;
    setListed(next);
  }

  async function test(model: ModelOptions): Promise<void> {
    const signal = restart("test");
    const began = performance.now();
    setResult({ kind: "busy", message: `Asking ${model.name} for a short reply…` });
    try {
      const { callsTools, fellBack, facts } = await testModel(model, signal);
      if (signal.aborted) return;
      const sentences = [
        `Connected in ${formatDuration(performance.now() - began)}${fellBack ? ", but over HTTP: the WebSocket was refused" : ""}.`,
        callsTools
          ? "The model calls tools."
          : "The model did not call the test tool, so it may not be able to run code.",
        windowAdvice(model.name, facts) ??
          (facts.window && `Its window is ${plural(facts.window, "token")}.`),
      ];
      setResult({ kind: "good", message: sentences.filter(Boolean).join(" ") });
      setFacts(facts);
    } catch (error) {
      if (!signal.aborted) setResult({ kind: "bad", message: problemOf(error) });
    }
  }

  function cancel(): void {
    restart("test");
    setResult(undefined);
    setFacts(undefined);
  }

  return {
    ...listed,
    result,
    facts,
    list,
    test,
    cancel,
    attempt(action) {
      try {
        action();
      } catch (error) {
        setResult({ kind: "bad", message: problemOf(error) });
      }
    },
    reset() {
      cancel();
      restart("list");
      pending.current.asked = undefined;
      setListed(NOT_LISTED);
    },
  };
}
