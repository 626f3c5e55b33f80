import { Failure } from "../base/failure";

/** A host tool's failure that is sure to have had no effect, so the same call may be tried later. */
export class NotRun extends Failure {}
