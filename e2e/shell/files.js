// The files that every command starts with.
const latin1 = (text) => Buffer.from(text, "latin1");
const lines = (...list) => Buffer.from(`${list.join("\n")}\n`);

export const FILES = {
  "sales.csv": lines(
    "id,region,name,amount,date",
    "1,North,Müller,120.50,2026-01-15",
    "2,South,Smith,80,2026-02-01",
    "3,North,Åsa,-15.25,2026-02-11",
    "4,East,O'Neil,1000,2025-12-31",
    "5,South,李雷,80,2026-03-05",
    "6,West,,0,2026-03-05",
  ),
  "app.log": lines(
    "2026-03-01 10:00:01 INFO  start pid=42",
    "2026-03-01 10:00:02 WARN  slow 130ms /api/users?id=7",
    "2026-03-01 10:00:05 ERROR failed: timeout (30s) from 10.0.0.12",
    "",
    "2026-03-02 09:15:00 INFO  ok 12ms ann@example.test",
    "2026-03-02 09:15:09 error disk 91% [sda1]",
    "2026-03-02 11:00:00 INFO  café closed",
  ),
  words: lines("pear", "Apple", "apple", "banana", "Éclair", "pear", "10", "9", "_x", "apple"),
  nums: lines("10", "9", "-3", "2.5", "100", "1e3", "007", "abc", "", " 4"),
  left: lines("a 1", "b 2", "c 3", "e 5"),
  right: lines("a x", "c y", "c z", "d w"),
  "tabs.tsv": lines("k\tv\tw", "a\t\t3", "b b\t2\t4"),
  crlf: latin1("a,1\r\nb,2\r\n"),
  unended: latin1("one\ntwo"),
  empty: latin1(""),
  f: lines("one two", "bone é"),
  latin: latin1("M\xfcller,2\nabc,1\nZo\xeb,3\n"),
  bytes: Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)),
  bom: lines("\ufeffa,b", "1,2"),
  "users.json": lines(
    '[{"id":1,"name":"Ann","tags":["a","b"],"pay":10.5,"password":"x","home":{"city":"Köln"}},',
    ' {"id":2,"name":"Bo","tags":[],"pay":20,"password":"y","home":null}]',
  ),
  "src/a.js": lines("// TODO: fix", "export function add(a, b) {", "  return a + b;", "}"),
  "src/b.test.js": lines("import { add } from './a.js';", "add(1, 2); // todo"),
  "src/lib/c.ts": lines("export const price = '$5.00';"),
  "src/.env": lines("KEY=TODO"),
  "docs/my notes.md": lines("# Title", "", "Some *text* here.", "", "## Part", "More text."),
  "docs/Café.txt": lines("crème brûlée"),
};
