/** As many formulas as a slow device sets in a few frames' time. */
const PER_FRAME = 25;

const waiting = new Set<() => void>();
let done = 0;

/** Runs `work` now, or in a later frame if this one has had its share. Gives a way to cancel it. */
export function inTurn(work: () => void): () => void {
  waiting.add(work);
  runShare();
  return () => waiting.delete(work);
}

function runShare(): void {
  for (const work of waiting) {
    if (done === PER_FRAME) return;
    if (done++ === 0) requestAnimationFrame(nextFrame);
    waiting.delete(work);
    work();
  }
}

function nextFrame(): void {
  done = 0;
  runShare();
}
