import { deserialize, serialize } from "@ungap/structured-clone";

function structuredClone(value: unknown): unknown {
  try {
    return deserialize(serialize(value));
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new DOMException(`The value could not be cloned: ${error.message}.`, "DataCloneError");
  }
}

export default { structuredClone };
