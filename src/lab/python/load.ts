import { loadFailure } from "../../base/failure";

export const loadPythonRows = (): Promise<typeof import("./measure-python")> =>
  import("./measure-python").catch((cause: unknown) => {
    throw loadFailure(cause);
  });
