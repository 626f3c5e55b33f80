// What to do after a request to the model has failed.
import { wasCut } from "../../agent/cut-prompt";
import { codeOf, Failure, messageOf } from "../../base/failure";
import type { Reply } from "../../log/events";
import type { TurnContext } from "../turn-context";
import { waitBeforeRetry } from "./client";
import { hasImages, mayBeOverImages } from "./images";
import { SMALLEST_WINDOW } from "./known-models";
import type { StartedRequest } from "./start-request";

/** A prompt within this share of the server's stated window is sure to fit. */
const SURE_SHARE = 0.7;

/** What the tries at one step have shown, and changed. */
export interface Tries {
  waits: number;
  cannotCompact?: boolean;
  dropEchoes?: boolean;
  /** For when the images turn out not to be the cause. */
  restoreImages?(): void;
}

export type Recovery =
  /** `preface` tells the user what is different about the next try. */
  { next: "retry"; afterMs: number; preface?: string } | { next: "compact" } | { next: "fail" };

/** The server answered, but had dropped a part of the prompt. */
export class PromptCut extends Failure {}

/** If the server has cut the prompt, this lowers the window to what it kept. */
export function promptCut(
  { models }: TurnContext,
  { options, prompt, measured, countedBefore }: StartedRequest,
  { usage }: Reply,
): PromptCut | undefined {
  const { tokens, size } = measured;
  const now = usage.inputTokens;
  if (usage.estimated || now >= tokens || tokens < SMALLEST_WINDOW) return undefined;
  const { window = 0 } = models.facts(options);
  const shouldFit = tokens < window * SURE_SHARE;
  if (!wasCut(prompt, { now, before: countedBefore, fixed: size.fixed, shouldFit }))
    return undefined;
  const kept = Math.max(now, countedBefore ?? 0);
  models.lowerWindow(options, window < tokens ? Math.max(window, kept) : kept);
  const remedy = models.remedy(options) ?? "Give the model a larger window at its server.";
  return new PromptCut(
    "context_overflow",
    `The server read only ${now.toLocaleString("en")} of about ${tokens.toLocaleString("en")} tokens, and dropped the rest. ${remedy}`,
  );
}

/** Changes whatever the failure calls for, and says what comes next. */
export function recover(
  { models, images }: TurnContext,
  { start, options, model, prompt, measured }: StartedRequest,
  error: unknown,
  tries: Tries,
): Recovery {
  if (error instanceof PromptCut) return { next: "compact" };
  const [code, message] = [codeOf(error), messageOf(error)];
  const atOnce = (preface: string): Recovery => ({ next: "retry", afterMs: 0, preface });

  const hasEchoes = prompt.messages.some((each) => each.role === "assistant" && each.echo);
  if (code === "stale_thinking" && hasEchoes) {
    tries.dropEchoes = true;
    return atOnce("Going on without its earlier thinking. ");
  }
  const limit = models.lowerOutput(options, prompt.tuning ?? {}, measured.tokens, message);
  if (limit)
    return atOnce(`Going on with replies of at most ${limit.toLocaleString("en")} tokens. `);

  const isOverflow = code === "context_overflow";
  const afterMs = waitBeforeRetry(error, tries.waits++);
  const isFinal = isOverflow ? tries.cannotCompact === true : afterMs === undefined;
  if (hasImages(prompt.messages) && mayBeOverImages(error, isFinal, models.facts(options))) {
    tries.restoreImages = images.withhold(model, start.seq);
    return atOnce("Going on without the images, which this model may not take. ");
  }
  if (!isOverflow) return afterMs === undefined ? { next: "fail" } : { next: "retry", afterMs };
  models.refused(options, measured.tokens, message);
  return { next: "compact" };
}
