// For `toThrow`, which shows where the error came from. The package would bring a part of Babel.
import { ownFrames } from "../../stack";

export const separateMessageFromStack = (stack: string) => ({ stack });

export const formatStackTrace = (stack: string): string => `\n${ownFrames(stack)[0] ?? ""}`;

export const formatExecError = (error: Error): string =>
  `${error}${formatStackTrace(`${error.stack}`)}`;
