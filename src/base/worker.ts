import { Listeners } from "./listeners";

/** For those who keep a worker warm. */
export const onEndIdle = new Listeners();

export const endIdleWorkers = (): void => onEndIdle.emit();
