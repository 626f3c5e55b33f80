/** just-bash's messages about its limits speak to its embedder, and these to whoever typed. */
export function withAdvice(stderr: string): string {
  return stderr
    .replace(
      /, increase executionLimits\.max(Call|Source)Depth/g,
      ". Use a loop, or check that the recursion ends.",
    )
    .replace(
      /^bash: brace expansion.* limit exceeded.*/gm,
      "bash: too many words in braces. Use seq, or for ((…)).",
    );
}
