import querystring from "node:querystring";
import url, { fileURLToPath, pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";

const link = new URL("../b c?x=1&y=é#top", "https://user:pw@Example.com:8080/a/z/");
console.log(link);
link.searchParams.append("q", "a b&c!");
link.searchParams.set("x", 2);
link.port = "443";
console.log(link.href, JSON.stringify({ link }), link.searchParams.get("y"));
link.search = "?z=1&a=2&z=3";
link.searchParams.sort();
console.log(`${link}`, [...link.searchParams], link.searchParams.getAll("z"));
const params = new URLSearchParams({ page: 1, tag: "a+b" });
console.log(params, `${params}`, Object.fromEntries(params), params.size, params.keys().next());
try {
  new URL("nope");
} catch (error) {
  console.log(error instanceof TypeError, error.code, error.message);
}
console.log(
  isDeepStrictEqual(new URL("a:b"), new URL("a:c")),
  isDeepStrictEqual(new URL("a:b"), new URL("a:b")),
);
console.log(URL.canParse("a:b"), URL.canParse("/a"), url.URL === URL);

console.log(pathToFileURL("/a b/c#%.txt").href, fileURLToPath("file:///a%20b/c.txt"));
console.log(
  url.parse("http://a.com/p?x=1", true).query,
  url.resolve("http://a.com/b/c", "d"),
  url.format(link),
);
console.log(querystring.parse("a=1&a=2&b=x+y"), querystring.stringify({ a: [1, 2], b: "x y" }));
