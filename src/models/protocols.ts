import type { Api, ModelId } from "../log/events";
import { ChatAssembler } from "./chat-reply";
import { chatRequest } from "./chat-request";
import { MessagesAssembler } from "./messages-reply";
import { messagesRequest } from "./messages-request";
import type { Assembler, OnDelta, Prompt } from "./model";
import { ResponsesAssembler } from "./responses-reply";
import { responsesRequest } from "./responses-request";

export interface Protocol {
  label: string;
  /** Below the base URL. */
  path: string;
  /** Beside `authorization`. */
  headers?(apiKey: string | undefined): Record<string, string>;
  /** `omitted` are the fields that the server has refused. The caller removes them. */
  request(prompt: Prompt, model: ModelId, omitted: readonly string[]): object;
  assembler(onDelta: OnDelta, prompt: Prompt): Assembler;
}

export const PROTOCOLS: Record<Api, Protocol> = {
  chat: {
    label: "Chat Completions",
    path: "/chat/completions",
    request: chatRequest,
    assembler: (onDelta, { tools }) =>
      new ChatAssembler(
        onDelta,
        tools.map(({ name }) => name),
      ),
  },
  responses: {
    label: "Responses",
    path: "/responses",
    request: responsesRequest,
    assembler: (onDelta) => new ResponsesAssembler(onDelta),
  },
  messages: {
    label: "Messages",
    path: "/messages",
    headers: (apiKey) => ({
      "anthropic-version": "2023-06-01",
      ...(apiKey && { "x-api-key": apiKey }),
    }),
    request: messagesRequest,
    assembler: (onDelta) => new MessagesAssembler(onDelta),
  },
};
