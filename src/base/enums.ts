const COMPILED = /(var ([\w$]+); \(function \()\2(\)[\s\S]*?)(?=\}\)\(\2 \|\| \()/g;
const OBJECT = "__fumehoodEnum";

/** In what Sucrase makes of `enum B { B }`, the member hides the object that it is to be put in. */
export function mendEnums(code: string): string {
  return code.replace(COMPILED, (whole, head: string, name: string, body: string) => {
    const pattern = name.replaceAll("$", "\\$");
    if (!RegExp(`const ${pattern}\\s*=`).test(body)) return whole;
    const writes = RegExp(`(?<![\\w$.])${pattern}(?=\\[(${pattern}\\[)?["'])`, "g");
    return head + OBJECT + body.replace(writes, OBJECT);
  });
}
