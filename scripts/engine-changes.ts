// What we change in the published engine. The numbers are true of the pinned build only, and
// `wasm2wat` shows where they come from.
import {
  append,
  constant,
  editFunctions,
  editSections,
  replace,
  text,
  unsigned,
} from "./wasm-edits.ts";

/** A little more than Node's stack has room for. */
const MAX_ARGUMENTS = 130_000;

// The engine cuts a message at 255 bytes, and leaves the first 1,024 of its memory unused.
const [TOO_DEEP_AT, TOO_MANY_AT] = [256, 512];
const TOO_DEEP =
  "Maximum call stack size exceeded. To avoid this stack overflow, check that the recursion ends, or rewrite it as a loop over a list of what is left to do: while (todo.length > 0) { const next = todo.pop(); ... }";
const TOO_MANY = `A call takes at most ${MAX_ARGUMENTS} arguments. Do not spread or apply a long array. Write list.reduce((a, b) => Math.max(a, b)), for (const x of list) target.push(x), or Array.from(codes, (c) => String.fromCharCode(c)).join("").`;

const SECTION = { globals: 6, exports: 7, code: 10, data: 11, dataCount: 12 };
const IMPORTED_FUNCTIONS = 19;
const [THROW_RANGE_ERROR, THROW_INTERNAL_ERROR, THROW_STACK_OVERFLOW] = [50, 54, 116];
const [CALL, CALL_TYPE, BUILD_ARGUMENT_LIST] = [221, 80, 535];
const [PARSE_JSON_VALUE, WRITE_JSON_VALUE, FLATTEN] = [472, 473, 663];
const [COMPARE_BIGINT_WITH_NUMBER, COMPARE_FOR_SORT] = [707, 1043];
/** The globals. The first is the engine's own. */
const [STACK_POINTER, MARK, DETOUR] = [0, 1, 2];

const i32 = (value: number) => [0x41, ...constant(value)];
const i64 = (value: number) => [0x42, ...constant(value)];
const call = (index: number) => [0x10, ...unsigned(index)];
const global = (index: number) => [0x23, index];
const variable = () => [0x7f, 1, ...i32(0), 0x0b];
const textAt = (address: number, content: string) => [0, ...i32(address), 0x0b, ...text(content)];

/**
 * For a built-in that recurses, and takes far more of the browser's stack than of the engine's. With
 * a larger frame, the engine's check comes in time. The frame opens with `sub` and closes with `add`.
 */
const widenFrame = (old: number, fresh: number) =>
  replace(
    [
      [...global(STACK_POINTER), ...i32(old), 0x6b],
      [...global(STACK_POINTER), ...i32(fresh), 0x6b],
    ],
    [
      [...i32(old), 0x6a, 0x24, STACK_POINTER],
      [...i32(fresh), 0x6a, 0x24, STACK_POINTER],
    ],
  );

/** `src/sandbox/quickjs/worker/call-stack.ts` says what the new exports are for. */
export function patchEngine(wasm: Uint8Array): Uint8Array<ArrayBuffer> {
  const openFrame = [...global(STACK_POINTER), ...i32(160)];
  const checkMark = [
    ...[...global(STACK_POINTER), ...global(MARK), 0x49, 0x04, 0x40], // if (stackPointer < mark)
    ...[0, 1, 2, 3, 4, 5, 6].flatMap((parameter) => [0x20, parameter]),
    ...[...global(DETOUR), 0x11, CALL_TYPE, 0, 0x0f, 0x0b], // return table[detour](...parameters)
  ];
  // Node asks a sort's function about the later item first. That decides the order when the function
  // never gives 0, as with `a.n < b.n ? -1 : 1`.
  const openSortFrame = [...global(STACK_POINTER), ...i32(32)];
  const askLaterFirst = [
    ...[0x20, 0, 0x29, 3, 16, 0x20, 1, 0x29, 3, 16, 0x53, 0x04, 0x40], // if (a.place < b.place)
    ...[...i32(0), 0x20, 1, 0x20, 0, 0x20, 2, ...call(COMPARE_FOR_SORT)],
    ...[0x6b, 0x0f, 0x0b], // return 0 - compare(b, a)
  ];
  return editSections(wasm, {
    [SECTION.globals]: append(variable(), variable()),
    [SECTION.exports]: append(
      [...text("table"), 1, 0],
      [...text("call"), 0, ...unsigned(CALL)],
      [...text("stackPointer"), 3, STACK_POINTER],
      [...text("mark"), 3, MARK],
      [...text("detour"), 3, DETOUR],
    ),
    [SECTION.code]: editFunctions(IMPORTED_FUNCTIONS, {
      [CALL]: replace([openFrame, [...checkMark, ...openFrame]]),
      [THROW_STACK_OVERFLOW]: replace(
        [i32(4474), i32(TOO_DEEP_AT)],
        [call(THROW_INTERNAL_ERROR), call(THROW_RANGE_ERROR)],
      ),
      // It takes the smaller exponent for the smaller number, so that `-1n < -0.5` is false.
      // This adds `^ sign` between the comparison and the choice.
      [COMPARE_BIGINT_WITH_NUMBER]: replace([
        [0x20, 2, 0x48, 0x1b],
        [0x20, 2, 0x48, 0x20, 3, 0x73, 0x1b],
      ]),
      [COMPARE_FOR_SORT]: replace([openSortFrame, [...askLaterFirst, ...openSortFrame]]),
      [PARSE_JSON_VALUE]: widenFrame(16, 48),
      [WRITE_JSON_VALUE]: widenFrame(16, 64),
      [FLATTEN]: widenFrame(48, 64),
      [BUILD_ARGUMENT_LIST]: replace(
        [i64(65_535), i64(MAX_ARGUMENTS + 1)],
        [i32(22_816), i32(TOO_MANY_AT)],
      ),
    }),
    [SECTION.dataCount]: append([], []),
    [SECTION.data]: append(textAt(TOO_DEEP_AT, TOO_DEEP), textAt(TOO_MANY_AT, TOO_MANY)),
  });
}
