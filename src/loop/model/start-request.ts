// Builds one request to the model, and logs what a trace needs to rebuild it.

import type { ConversationEvent, EventOf, ModelId } from "../../log/events";
import { traitsOf } from "../../log/roles";
import { changesTo } from "../../log/trace-sent";
import { modelId } from "../../models/endpoint";
import { windowAdvice } from "../../models/facts";
import { isClaude, isSameModel, type ModelOptions, type Prompt } from "../../models/model";
import { omittedFor } from "../../models/omissions";
import type { TurnContext } from "../turn-context";
import type { Measured } from "./compact";
import { imagesIn } from "./images";
import { checksumOf, stepContext } from "./prompt";

export interface StartedRequest {
  start: EventOf<"model_start">;
  options: ModelOptions;
  model: ModelId;
  prompt: Prompt;
  measured: Measured;
  /** The server's token count for the previous request, if this one only adds to it. */
  countedBefore?: number;
}

/** With `dropEchoes`, no earlier reasoning is sent from here on. */
export async function startRequest(
  context: TurnContext,
  request: EventOf<"model_request">,
  options: ModelOptions,
  measured: Measured,
  dropEchoes: boolean,
): Promise<StartedRequest> {
  const { journal, live, models, images } = context;
  const { history, tokens } = measured;
  const [model, facts, tools] = [modelId(options), models.facts(options), context.tools().shown];
  const { sent, turn, role } = journal.state;
  const seq = journal.length + 1;

  const { system, messages } = stepContext(history, turn);
  const isBlind = facts.vision === false;
  const newest = imagesIn(messages).at(-1)?.seq ?? 0;
  const hasUnseen = isBlind && newest > images.withheldFrom(model);
  if (hasUnseen) images.withhold(model, newest);
  const withheld = images.withheldFrom(model);
  const prefix = checksumOf(
    JSON.stringify([system, history.edition, images.leftOut(messages, model)]),
  );
  const isNewPrefix = prefix !== sent.prefix || changesTo(sent, { tools }).sent !== undefined;
  const lastReply = history.messages.findLast((each) => each.role === "assistant");
  const isStale = lastReply && (dropEchoes || (isNewPrefix && isClaude(model.name, model.api)));
  const echoesFrom = isStale ? seq : sent.echoesFrom;
  const tuning = models.tuning(options, tokens, traitsOf(role).hasOneStep ? undefined : journal.id);

  const notice = [
    (facts.window ?? 0) !== sent.window && windowAdvice(model.name, facts),
    hasUnseen && `${model.name} cannot see images, so it is only told of them.`,
  ]
    .filter(Boolean)
    .join(" ");
  const start = journal.append("harness", {
    type: "model_start",
    request: request.seq,
    model,
    ...(notice && { notice }),
    ...changesTo(sent, {
      tools,
      small: models.isSmall(options),
      socket: Boolean(options.webSocket) && model.api === "responses",
      system: checksumOf(history.system),
      withheld,
      omitted: omittedFor(options),
      tuning,
      prefix,
      echoesFrom,
      window: facts.window ?? 0,
    }),
  });
  live.begin(start.seq);
  await journal.save();

  const prompt = {
    system,
    messages: await images.encode(stepContext(history, turn, echoesFrom).messages, model),
    tools,
    tuning,
    usedCallIds: journal.events.flatMap(callIdOf),
  };
  const before = lastReply && journal.stateAt(lastReply.seq).sent;
  const goesOn =
    before?.prefix === prefix &&
    before.echoesFrom === echoesFrom &&
    before.tools === journal.state.sent.tools &&
    isSameModel(lastReply?.model, model) &&
    !lastReply?.usage?.estimated;
  const countedBefore = goesOn ? lastReply?.usage?.inputTokens : undefined;
  return { start, options, model, prompt, measured, countedBefore };
}

const callIdOf = (event: ConversationEvent): string | never[] =>
  (event.type === "tool_request" && event.callId) || [];
