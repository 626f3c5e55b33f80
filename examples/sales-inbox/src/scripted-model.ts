// Stands in for a model, so that the example needs no key. Its steps are fixed; the tools are real.
import type { Customer, Email, Order } from "./data";

interface Message {
  role: string;
  content: string | null;
}
interface Step {
  text?: string;
  call?: [name: string, input: object];
}

const NEWS = {
  packing: "is being packed and has not left us yet",
  shipped: "has shipped and is on its way",
  delivered: "is marked as delivered",
};

function nextStep(messages: Message[]): Step {
  const said = messages.map(({ role, content }) =>
    role === "user" ? (content ?? "").replace(/<notice>.*?<\/notice>/gs, "").trim() : "",
  );
  const start = said.findLastIndex(Boolean);
  const request = said[start] ?? "";
  const [read, found, summed, sent] = messages
    .slice(start)
    .flatMap(({ role, content }) => (role === "tool" ? [content ?? ""] : []));

  if (!/reply|spent/i.test(request))
    return { text: "I am a script. I can only draft a reply, or say what a customer has spent." };
  if (!read) {
    const selected = [...JSON.stringify(messages).matchAll(/selected email is (mail-\d+)/g)];
    const named = /mail-\d+/.exec(request)?.[0];
    return { call: ["read_email", { emailId: named ?? selected.at(-1)?.[1] }] };
  }
  if (!read.startsWith("{")) return { text: "I could not read that email." };

  const email: Email = JSON.parse(read);
  if (!found) return { call: ["find_customer", { email: email.from }] };
  const customer: Customer | null = JSON.parse(found);
  if (!customer) return { text: "The sender is not a customer." };
  if (!summed) {
    const code = `const orders = await host.list_orders({ customerId: "${customer.id}" });
const total = orders.reduce((sum, order) => sum + order.dollars, 0);
console.log(JSON.stringify({ total, latest: orders.at(-1) }));`;
    return { call: ["run_js", { code }] };
  }

  const printed = summed.match(/^\{"total".*/m)?.[0];
  if (!printed) return { text: "My code failed." };
  const { total, latest }: { total: number; latest?: Order } = JSON.parse(printed);
  const text = `${customer.company} has spent $${total.toLocaleString("en-US")}.`;
  if (!latest || !/reply/i.test(request)) return { text };
  if (!sent) {
    const news = `Order ${latest.id} (${latest.item}) ${NEWS[latest.status]}.`;
    const body = `Hi ${customer.contact},\n\nThanks for writing. ${news}\n\nBest,\nSam`;
    return {
      text: `${text} I have left a draft under the email.`,
      call: ["send_reply", { emailId: email.id, body }],
    };
  }
  return { text: sent.includes('"sentTo"') ? "The reply was sent." : "Nothing was sent." };
}

/** Answers as a Chat Completions server does. */
export const scriptedFetch: typeof fetch = async (_url, init) => {
  const { text, call } = nextStep(JSON.parse(String(init?.body)).messages);
  const tool_calls = call && [
    {
      index: 0,
      id: crypto.randomUUID(),
      function: { name: call[0], arguments: JSON.stringify(call[1]) },
    },
  ];
  const choice = {
    delta: { content: text, tool_calls },
    finish_reason: call ? "tool_calls" : "stop",
  };
  return new Response(`data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`, {
    headers: { "content-type": "text/event-stream" },
  });
};
