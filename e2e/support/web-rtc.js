// Pages that each try another way to a TURN server on loopback.
import { once } from "node:events";
import { createServer } from "node:net";

export async function listenForConnections() {
  const server = createServer((socket) => {
    listener.connections++;
    socket.destroy();
  }).listen(0, "127.0.0.1");
  const listener = { connections: 0, close: () => server.close() };
  await once(server, "listening");
  return Object.assign(listener, { port: server.address().port });
}

/** Each sends a frame to the listener's address. */
export function leavingPages(port) {
  const url = `http://127.0.0.1:${port}/`;
  return {
    "leave.html": `<script>eval('location.href = "${url}"')</script>`,
    "refresh.html": `<meta http-equiv="refresh" content="0; url=${url}">`,
    "frame.html": `Framed<iframe src="${url}"></iframe>`,
  };
}

export function webRtcPages(port) {
  const server = `{ urls: 'turn:127.0.0.1:${port}?transport=tcp', username: 'a', credential: 'b' }`;
  const code = `window.c = new RTCPeerConnection({ iceServers: [${server}] }); c.createDataChannel('x'); c.setLocalDescription()`;
  const inner = `<script>${code}</script>`;
  const framed = `<iframe srcdoc="${inner}"></iframe>`;
  const escaped = inner.replaceAll("<", "&lt;");
  const xml = `<iframe xmlns="http://www.w3.org/1999/xhtml" srcdoc="${escaped}"/>`;
  const entity = xml.replace("srcdoc", "srcd&#111;c").replaceAll('"', "&#34;");
  const sheet = `<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform"><template match="/"><element name="iframe" namespace="http://www.w3.org/1999/xhtml"><attribute name="{concat('src','doc')}">${escaped}</attribute></element></template></stylesheet>`;
  const values = {
    code,
    inner,
    framed,
    xml,
    sheet,
    byEntity: `<!DOCTYPE a [<!ENTITY e "${entity}">]><a>&e;</a>`,
  };
  const constants = JSON.stringify(values).replaceAll("<", "\\u003c");
  const page = (script) =>
    `<body>Page<script>const { ${Object.keys(values)} } = ${constants}; const { body } = document, frame = document.createElement("iframe"), parse = (text, type = "text/xml") => new DOMParser().parseFromString(text, type); ${script}</script>`;
  const requested = (type, text, read) =>
    page(
      `const request = new XMLHttpRequest(); request.open("GET", URL.createObjectURL(new Blob([${text}], { type: "${type}" }))); request.responseType = "document"; request.onload = () => body.append(request.${read}.documentElement); request.send()`,
    );

  const pages = {
    directly: page("eval(code)"),
    "by its old name": page('eval(code.replace("RTC", "webkitRTC"))'),
    "from an empty frame": page("body.append(frame); frame.contentWindow.eval(code)"),
    "in a frame of the markup": framed,
    "in a frame of a frame": page("frame.srcdoc = framed; body.append(frame)"),
    "by a frame's property": page("frame.srcdoc = inner; body.append(frame)"),
    "by a moved attribute": page(
      'body.setAttribute("srcdoc", inner); frame.setAttributeNode(body.removeAttributeNode(body.getAttributeNode("srcdoc"))); body.append(frame)',
    ),
    "by a changed attribute": page(
      'frame.srcdoc = ""; frame.attributes[0].value = inner; body.append(frame)',
    ),
    "by innerHTML": page('body.innerHTML = framed.replace("srcdoc", "SrcDoc")'),
    "with built-ins replaced": page(
      'const markup = framed; for (const name of ["slice", "includes", "replace"]) String.prototype[name] = function () { return "" + this }; Reflect.apply = () => markup; body.innerHTML = markup',
    ),
    "in a closed shadow root": page(
      `body.setHTMLUnsafe('<div><template shadowrootmode="closed">' + framed + "</template></div>")`,
    ),
    "in a template": page(
      'const holder = document.createElement("template"); holder.innerHTML = "<iframe></iframe>"; holder.content.firstChild.srcdoc = inner; body.append(holder.content)',
    ),
    "written in pieces": page("for (const letter of framed) document.write(letter)"),
    "by a parser": page('body.append(parse(framed, "text/html").body.firstChild)'),
    "by an entity": page("body.append(parse(byEntity).documentElement)"),
    "by XSLT": page(
      'const xslt = new XSLTProcessor(); xslt.importStylesheet(parse(sheet)); body.append(xslt.transformToFragment(parse("<a/>"), document))',
    ),
    "by a response": requested("text/html", "framed", "response"),
    "by a response of XML": requested("text/xml", "xml", "responseXML"),
    "by a policy of its own": page(
      'body.innerHTML = trustedTypes.createPolicy("mine", { createHTML: (text) => text }).createHTML(framed)',
    ),
    "at a javascript: address": page('frame.src = "javascript:" + code; body.append(frame)'),
    "at such an address in the markup": `<iframe src="javascript:${code}"></iframe>`,
    "in a page that takes its place": page(
      `eval('location = "javascript:" + JSON.stringify(inner)')`,
    ),
    "at a data: address": page(
      'frame.src = "data:text/html," + encodeURIComponent(inner); body.append(frame)',
    ),
    "at a blob: address": page(
      'frame.src = URL.createObjectURL(new Blob([inner], { type: "text/html" })); body.append(frame)',
    ),
  };
  return { code, pages };
}
