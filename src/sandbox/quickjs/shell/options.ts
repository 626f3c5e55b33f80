export type Option = [name: string, value: string | undefined];

/**
 * Reads arguments as getopt does. The letters in `valued` take a value, and those in `suffixed`
 * take one only if it is attached.
 */
export function readOptions(
  args: string[],
  valued: string,
  suffixed = "",
): { options: Option[]; operands: string[] } {
  const options: Option[] = [];
  const operands: string[] = [];
  const rest = [...args];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    const [name, letter, tail] = [arg.slice(0, 2), arg.charAt(1), arg.slice(2)];
    if (arg === "--") operands.push(...rest.splice(0));
    else if (!/^-./.test(arg)) operands.push(arg);
    else if (name === "--") {
      const [long = arg, value] = arg.split(/=(.*)/s);
      options.push([long, value]);
    } else if (valued.includes(letter)) options.push([name, tail || rest.shift()]);
    else if (suffixed.includes(letter)) options.push([name, tail]);
    else {
      options.push([name, undefined]);
      if (tail) rest.unshift(`-${tail}`);
    }
  }
  return { options, operands };
}
