// The slash picks the package over Node's module of the same name.
import { Buffer } from "buffer/";

export default { Buffer };
