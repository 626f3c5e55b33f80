// Commands made at random, the same for the same seed.
import fc from "fast-check";

const pick = (list) => fc.constantFrom(...(typeof list === "string" ? list.split(" ") : list));
const joined = (item, minLength, maxLength, separator = "") =>
  fc.array(item, { minLength, maxLength }).map((items) => items.join(separator));
const made = (items, make) => fc.tuple(...items).map((values) => make(...values));
const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const feed = (lines) => `printf '%s\\n' ${lines.map(quote).join(" ")}`;
const linesOf = (line) => fc.array(line, { minLength: 3, maxLength: 7 }).map(feed);

const prose = linesOf(joined(pick([..."aaabbbcAé12 .-_+(|", "ab", "É"]), 0, 9));

/** `sign` is what makes an operator of + ? | ( and {, which is a backslash in a basic pattern. */
function pattern(sign) {
  const op = (text) => text.replace(/[+?|(){}]/g, `${sign}$&`);
  const atom = pick([
    ..."aabbcé1 .-",
    ...String.raw`\. [ab] [^a] [a-c] [0-9] [[:alpha:]] [[:upper:]] [^[:space:]] []a] [.+] \w \W \s`.split(
      " ",
    ),
    ...(sign ? ["+", "(", "|"] : ["\\+", "\\(", "\\|"]),
  ]);
  const count = pick(["", "", "", "", "*", "+", "?", "{2}", "{1,2}", "{0,}"]).map(op);
  const piece = made([atom, count], (a, b) => a + b);
  const group = made([joined(joined(piece, 1, 2), 1, 2, op("|")), count], (inner, times) =>
    [op("("), inner, op(")"), times].join(""),
  );
  const branch = made(
    [
      pick(["", "", "", "", "^", "\\<", "\\b"]),
      joined(fc.oneof(piece, piece, group), 1, 3),
      pick(["", "", "", "", "$", "\\>"]),
    ],
    (...parts) => parts.join(""),
  );
  return joined(branch, 1, 2, op("|")).map(quote);
}

const grep = (flag, sign) =>
  made(
    [prose, pick("-n -o -c -vn -in -x -w -oi"), pattern(sign)],
    (input, option, text) => `${input} | grep ${flag} ${option} -e ${text}`,
  );
const sed = (flag, sign) =>
  made(
    [prose, pattern(sign), pick(["", "g", "2", "gI"])],
    (input, text, flags) => `${input} | sed ${flag} s/${text}'/<&>/${flags}'`,
  );

const cell = pick(["", "a", "B", "b", "é", "10", "9", "-1", "2.50", "007", "1e2", " 3", "x y"]);
const table = (make, ...items) =>
  pick([",", "|", ".", ";", "\t", " ", ":"]).chain((separator) =>
    made([linesOf(joined(cell, 1, 4, separator)), ...items], (input, ...values) =>
      [input, make(quote(separator), ...values)].join(" | "),
    ),
  );
const key = made(
  [pick("1 2 3 1,1 2,2 2,3 1.2 2.1,2.1"), pick(["", "", "n", "r", "nr", "f", "b", "g", "V"])],
  (place, flags) => `-k${place}${flags}`,
);
const AWK = [
  "{print NF, $2}",
  "{print $NF}",
  "$1 < $2",
  "$1 == 7 || $2 > 9",
  '$2 >= "9"',
  "{s += $1} END {print s, s / NR}",
  '{$2 = "x"; print}',
  "{print length($1), $1 + 0, $1 $2, !$1}",
  '{printf "%5s|%d|%.1f\\n", $1, $2, $1}',
  "!seen[$1]++",
];

const byte = fc.oneof(
  fc.nat(255),
  pick([10, 10, 13, 32, 44, 97, 0xc3, 0xa9, 0xef, 0xbb, 0xbf, 0xbd, 0xed, 0xa0, 0xf0, 0x9f]),
);
const octal = (value) => `\\${value.toString(8).padStart(3, "0")}`;
const PASSAGES = [
  ..."cat,tac,sort,sort -r,uniq,head -n 2,tail -n 2,tail -c 7,wc -lc,md5sum,awk 1".split(","),
  ..."sed s/a/b/,sed -n '$p',grep -av zzz,tr a b,cut -b2-5,paste - -,nl -ba,cat -A".split(","),
  "cut -d, -f1",
  "awk -F, '{print $1}'",
  "base64 | base64 -d",
  "(cat) | { cat; }",
  "for n in 1; do cat; done > f; cat f",
  `tr -d '\\0' | { x=$(cat); printf %s "$x"; }`,
  `tr -d '\\0\\1\\177\\302-\\377' | while IFS= read -r line; do echo "$line"; done`,
];

const value = joined(pick([..."aab/..  é*,", "ab"]), 0, 7).map(quote);
const glob = joined(pick(String.raw`* * ? a b . \/ [ab] [!a] é \* "*"`), 1, 3);
const sum = fc.letrec((tie) => ({
  sum: fc.oneof(
    { maxDepth: 3 },
    pick("0 1 2 7 -3 x 255 4294967296 !x ~1"),
    made([tie("sum"), pick("+ - * / % < == & | ^ && ||"), tie("sum")], (...all) => all.join(" ")),
    tie("sum").map((inner) => `(${inner})`),
  ),
})).sum;

const KINDS = {
  "basic patterns": fc.oneof(grep("-G", "\\"), sed("", "\\")),
  // For an empty match, gawk counts RSTART in bytes.
  "extended patterns": fc.oneof(
    grep("-E", ""),
    sed("-E", ""),
    made(
      [prose, pattern("").filter((text) => !text.includes("\\b"))],
      (input, text) => `${input} | awk 'match($0, /'${text}'/) && RLENGTH {print RSTART, RLENGTH}'`,
    ),
  ),
  fields: fc.oneof(
    table((d, list) => `cut -d ${d} ${list}`, pick("-f1 -f2 -f2- -f-2 -f3,1 -sf2 -f2-3")),
    table((d, program) => `awk -F ${d} ${quote(program)}`, pick(AWK)),
    table(
      (d, keys, flag) => `sort -t ${d} ${keys} ${flag}`,
      joined(key, 1, 2, " "),
      pick(" -u -s -r"),
    ),
    table((_, keys) => `sort ${keys}`, key),
    table((d) => `while IFS=${d} read -r a b c; do echo "[$a][$b][$c]"; done`),
  ),
  bytes: made(
    [joined(byte.map(octal), 8, 30), pick(PASSAGES)],
    (bytes, passage) => `printf '${bytes}' | ${passage}`,
  ),
  expansions: fc.oneof(
    made(
      [value, pick("# ## % %% / // /# /%"), glob],
      (text, op, match) => `x=${text}; echo "\${x${op}${match}${op[0] === "/" ? "/_" : ""}}"`,
    ),
    made(
      [value, pick([" ", ",", ", ", "", "./"]), pick(`$x a$x "$x"$x $x"" \${x}b$x \${y:-$x}`)],
      (text, ifs, word) => `set -f; x=${text}; IFS='${ifs}'; printf '[%s]' ${word}`,
    ),
    sum.map((text) => `x=5; echo $(( ${text} ))`),
    made(
      [
        pick(["", "-", "0", "+"]),
        pick(["", "9"]),
        pick(["", ".0", ".2"]),
        pick("f e g d"),
        fc.integer(),
      ],
      (flag, width, digits, type, number) => {
        const format = `%${flag}${width}${digits}${type}`;
        return `awk 'BEGIN {printf "${format}", ${number % 1e6} / 200}'`;
      },
    ),
  ),
};

/** For each kind, `count` commands. */
export function generate(seed, count) {
  return Object.entries(KINDS).map(([kind, commands]) => [
    kind,
    fc.sample(commands, { seed, numRuns: count, unbiased: true }),
  ]);
}
