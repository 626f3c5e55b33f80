import { Component, type ReactNode, Suspense } from "react";

/** Shows `plain` while a richer view loads, and for good if that view cannot load or render. */
export class Enhanced extends Component<
  { plain: ReactNode; children: ReactNode },
  { failed: boolean }
> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    const { plain, children } = this.props;
    return this.state.failed ? plain : <Suspense fallback={plain}>{children}</Suspense>;
  }
}
