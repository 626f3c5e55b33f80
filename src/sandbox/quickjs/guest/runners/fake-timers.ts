// A bundle of its own, since few test files fake the time.
import { withGlobal } from "@sinonjs/fake-timers";

export default withGlobal(globalThis);
