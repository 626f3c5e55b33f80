// A preview sits in a second frame with no script, because only a parent's content policy can keep
// a frame from going to a web address. But Chromium connects to the address before it checks the
// policy, which gives away the host's name. Only a header stops that, so a service worker sends it.
import { connectsEarly, installOuterWorker, next } from "./install-outer-worker";
import { POLICY } from "./policy";

export const FILL = "display:block;width:100%;height:100%;border:0";

export interface OuterFrame {
  element: HTMLIFrameElement;
  /** A page in it could spell out data in the name of a host. */
  leaks: boolean;
}

export async function openOuterFrame(container: Element, title: string): Promise<OuterFrame> {
  // There is no worker over plain http, or where the browser or the site's policy forbids one.
  const src = await installOuterWorker().catch(() => undefined);
  const served = src === undefined ? undefined : await loadFrame(container, { title, src });
  const sealed = served && (await obeysHeader(served)) ? served : undefined;
  if (!sealed) served?.remove();
  const element = sealed ?? (await loadFrame(container, { title, srcdoc: "<!doctype html>" }));
  const policy = { httpEquiv: "Content-Security-Policy", content: POLICY };
  element.contentDocument?.head.append(Object.assign(document.createElement("meta"), policy));
  return { element, leaks: connectsEarly() && !sealed };
}

/** Tries it, since an older Chromium ignores the header. The frame has no content policy yet. */
async function obeysHeader({ contentDocument, src }: HTMLIFrameElement): Promise<boolean> {
  if (!contentDocument?.defaultView?.navigator.serviceWorker.controller) return false;
  const trial = await loadFrame(contentDocument.head, { src: `${src}trial` });
  const isBlocked = trial.contentDocument === null;
  trial.remove();
  return isBlocked;
}

async function loadFrame(
  container: Element,
  properties: Partial<HTMLIFrameElement>,
): Promise<HTMLIFrameElement> {
  const frame = Object.assign(document.createElement("iframe"), properties);
  frame.style.cssText = FILL;
  const loaded = next(frame, "load");
  container.append(frame);
  await loaded;
  return frame;
}
