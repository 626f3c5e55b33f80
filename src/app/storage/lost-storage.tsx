import { type ReactNode, useEffect, useState } from "react";
import type { Storage } from "../../storage/storage";
import { Button } from "../../ui/controls";
import { Dialog } from "../../ui/dialog";

/** It can be closed, so that unsent text can be copied first. */
export function LostStorage({ storage }: { storage: Storage }): ReactNode {
  const [lost, setLost] = useState(false);
  useEffect(() => storage.onLost(() => setLost(true)), [storage]);
  if (!lost) return null;
  return (
    <Dialog title="This tab can no longer save" onClose={() => setLost(false)}>
      <p className="dialog-body">
        Another tab updated Fumehood, or this site's data was cleared. Reload to go on. After an
        update, your conversations are all still there.
      </p>
      <footer>
        <Button kind="primary" data-first onClick={() => location.reload()}>
          Reload
        </Button>
      </footer>
    </Dialog>
  );
}
