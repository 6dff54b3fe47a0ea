import { type ReactNode, useEffect, useState } from 'react';

const HOLD_MS = 1000;

/** The second click of a double click meets whatever the first one has put under the pointer, so it presses nothing. */
export function ignoreSecondClicks(): void {
  const ignore = (event: MouseEvent): void => {
    const control = event.target instanceof Element ? event.target.closest('button, a') : null;
    if (event.detail < 2 || !control || control.closest('[data-repeats]')) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener('click', ignore, { capture: true });
}

/** Disables its controls for a moment when one of `ids` has gone or moved, since another thing is then under the pointer, unread. */
export function HeldAfterShift({ ids, children }: { ids: string[]; children: ReactNode }): ReactNode {
  const [shown, setShown] = useState({ ids, shifts: 0 });
  const [settledShifts, setSettledShifts] = useState(0);
  // While rendering, so that nothing is ever drawn moved and enabled.
  if (ids.join() !== shown.ids.join()) {
    setShown({ ids, shifts: shown.shifts + (shown.ids.every((id, at) => ids[at] === id) ? 0 : 1) });
  }
  useEffect(() => {
    const timer = setTimeout(() => setSettledShifts(shown.shifts), HOLD_MS);
    return () => clearTimeout(timer);
  }, [shown.shifts]);
  return (
    <fieldset role="none" style={{ display: 'contents' }} disabled={settledShifts < shown.shifts}>
      {children}
    </fieldset>
  );
}
