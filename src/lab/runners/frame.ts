import { overPort } from "./port";
import type { Job, Runner } from "./runner";
import { scriptOf } from "./sources";

const STRICT_POLICY = "default-src 'none'; script-src 'unsafe-inline'";

/** The browser reports a violation a little after the call that it refused. */
const REPORT_MS = 100;

const documentFor = ({ program, given }: Job, policy?: string): string => `<!doctype html>
${policy ? `<meta http-equiv="Content-Security-Policy" content="${policy}">` : ""}
<script>
onmessage = async ({ ports: [page] }) => {
  let violation;
  addEventListener("securitypolicyviolation", (event) => (violation = event.effectiveDirective));
  const extras = { tick: (time) => page.postMessage({ tick: time }) };
  ${scriptOf(program, given)}
  if (answer.error) await new Promise((resolve) => setTimeout(resolve, ${REPORT_MS}));
  page.postMessage({ answer: { ...answer, violation } });
};
</script>`;

const inFrame = (policy?: string): Runner => ({
  run(job) {
    const element = document.createElement("iframe");
    element.hidden = true;
    element.setAttribute("sandbox", "allow-scripts");
    element.srcdoc = documentFor(job, policy);
    return overPort(job, (port) => {
      element.onload = () => element.contentWindow?.postMessage(null, "*", [port]);
      document.body.append(element);
    }).finally(() => element.remove());
  },
});

export const frame = inFrame();
export const strictFrame = inFrame(STRICT_POLICY);
