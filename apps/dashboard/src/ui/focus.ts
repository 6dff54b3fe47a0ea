/** Each of these has a place of its own for the focus, to which it comes back when what lay above has gone. */
const LAYER = '[role="dialog"], [role="menu"], #root';

interface Place {
  layer: Element;
  /** What had the focus, and then its ancestors as they were. */
  trail: HTMLElement[];
}

/**
 * A browser drops the focus when its element is removed or disabled, and the keyboard starts again at the top.
 * This gives it back: to what opened a dialog or a menu, to a button once it is ready again, or else to what held the
 * element that has gone. Never to a neighbour, which the next key would press unread.
 */
export function keepFocus(): void {
  let places: Place[] = [];
  let isLost = false;

  addEventListener('focusin', ({ target }) => {
    const place = target instanceof HTMLElement && placeOf(target);
    if (!place) return;
    places = [...places.filter(({ layer }) => layer.isConnected && layer !== place.layer), place];
    isLost = false;
  });

  new MutationObserver(() => {
    const last = places.at(-1)?.trail[0];
    isLost ||= last !== undefined && (!last.isConnected || last.matches(':disabled'));
    if (!isLost || document.activeElement !== document.body) return;
    const trail = places.findLast(({ layer }) => layer.isConnected)?.trail ?? [];
    const isBusy = trail[0]?.isConnected && trail[0].matches(':disabled');
    if (!isBusy) trail.some((element) => element.isConnected && takeFocus(element));
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ['disabled'] });
}

function placeOf(element: HTMLElement): Place | undefined {
  const layer = element.closest(LAYER);
  if (!layer) return undefined;
  const trail: HTMLElement[] = [];
  for (let each: HTMLElement | null = element; each && layer.contains(each); each = each.parentElement)
    trail.push(each);
  return { layer, trail };
}

/** What is no control can hold the focus until it moves on. */
function takeFocus(element: HTMLElement): boolean {
  if (element.tabIndex < 0 && !element.hasAttribute('tabindex')) {
    element.tabIndex = -1;
    element.addEventListener('blur', () => element.removeAttribute('tabindex'), { once: true });
  }
  element.focus({ preventScroll: true });
  return document.activeElement === element;
}
