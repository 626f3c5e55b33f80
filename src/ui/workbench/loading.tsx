import type { ReactNode } from "react";
import { loadFailure } from "../../base/failure";
import { Spinner } from "../controls";
import { Enhanced } from "../enhanced";
import { Label } from "../labels";

/** Wraps a pane whose code loads on first use. */
export function Loading({ children }: { children: ReactNode }): ReactNode {
  return (
    <Enhanced
      plain={
        <div className="empty">
          <Spinner />
        </div>
      }
      failed={
        <div className="empty">
          <p>
            <Label>{loadFailure().message}</Label>
          </p>
        </div>
      }
    >
      {children}
    </Enhanced>
  );
}
