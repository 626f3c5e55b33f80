import { Component, type ReactNode, Suspense } from "react";

/** Shows `plain` while a richer view loads. If that cannot load or render, shows `failed` or `plain`. */
export class Enhanced extends Component<
  { plain: ReactNode; failed?: ReactNode; children: ReactNode },
  { failed: boolean }
> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    const { plain, failed = plain, children } = this.props;
    return this.state.failed ? failed : <Suspense fallback={plain}>{children}</Suspense>;
  }
}
