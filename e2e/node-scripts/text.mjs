import { StringDecoder } from "node:string_decoder";

const bytes = new TextEncoder().encode("é€😀\0");
console.log(bytes, JSON.stringify(new TextDecoder().decode(bytes)));
console.log(new TextEncoder().encodeInto("a😀", new Uint8Array(4)));
for (const [label, data] of [
  ["utf-8", [0xef, 0xbb, 0xbf, ...bytes]],
  ["shift_jis", [0x82, 0xa0, 0x41]],
  ["utf-16le", [0x3d, 0xd8, 0, 0xde]],
  ["latin1", [0xe9]],
]) {
  const decoder = new TextDecoder(label);
  console.log(
    decoder.encoding,
    data.map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true })),
    decoder.decode(),
  );
}
for (const attempt of [
  () => new TextDecoder("nope"),
  () => new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.of(255)),
  () => atob("*"),
  () => btoa("€"),
]) {
  try {
    attempt();
  } catch (error) {
    console.log(error.name);
  }
}
console.log(btoa("hé"), atob("aOk="));

const buffer = Buffer.from("ÿÿ>?");
console.log(
  buffer.toString("base64url"),
  Buffer.from("w7_Dvz4_", "base64url"),
  Buffer.isEncoding("base64url"),
);
const long = "\ufeffzß😀".repeat(100);
console.log(
  Buffer.byteLength(long),
  Buffer.from(long).toString() === long,
  Buffer.from(long).toString("utf8", 3, 6),
);
console.log(
  Buffer.concat([buffer, Buffer.alloc(2, 1)]).readUInt16BE(6),
  JSON.stringify(Buffer.from([1])),
);
const decoder = new StringDecoder("utf8");
console.log([decoder.write(Buffer.from([0xe2, 0x82])), decoder.end(Buffer.from([0xac]))]);

// Long enough for the worker to convert, in several chunks.
const binary = Buffer.from(Array.from({ length: 7001 }, (_, index) => (index * 37) % 256));
for (const encoding of ["base64", "base64url"]) {
  const text = binary.toString(encoding);
  console.log(text, binary.toString(encoding, -5, 7), binary.toString(encoding, 3, -1));
  const wrapped = text.replace(/.{76}/g, "$&\r\n");
  for (const input of [text, wrapped, text.slice(0, 101), `${text.slice(0, 102)}==${text}`]) {
    const bytes = Buffer.from(input, encoding);
    console.log(bytes.length, bytes.equals(binary.subarray(0, bytes.length)));
  }
}
console.log(new TextDecoder().decode(Buffer.from("zß😀".repeat(1000))) === "zß😀".repeat(1000));
