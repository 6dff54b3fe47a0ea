/** A copy of a document as it is drawn: each open shadow root stands in its host, and slots hold what they show. */
export interface Composed {
  root: Element;
  /** The live element of each copy. */
  originals: Map<Element, Element>;
}

/** Runs in the page, and so can use nothing outside itself. It arranges the nodes as `parseHtml` does a declared shadow root's. */
export function compose(): Composed {
  const inert = document.implementation.createHTMLDocument();
  const originals = new Map<Element, Element>();
  const elements = [...document.querySelectorAll('*')];
  if (!elements.some(({ shadowRoot, localName }) => shadowRoot || localName === 'frameset')) {
    const root = inert.importNode(document.documentElement, true);
    for (const [at, copy] of [root, ...root.querySelectorAll('*')].entries()) originals.set(copy, elements[at]!);
    return { root, originals };
  }

  const shellOf = (element: Element): Element => {
    const { localName } = element;
    if (localName !== 'frame' && localName !== 'frameset') return inert.importNode(element, localName === 'template');
    // A page of frames is read like any other that has some.
    const shell = inert.createElement(localName === 'frame' ? 'iframe' : element === document.body ? 'body' : 'div');
    for (const each of element.attributes) shell.setAttributeNode(each.cloneNode() as Attr);
    return shell;
  };
  const copyOf = (node: Node): Node => {
    if (node.nodeType !== Node.ELEMENT_NODE) return inert.importNode(node);
    const element = node as Element;
    const copy = shellOf(element);
    originals.set(copy, element);
    const assigned = (element as HTMLSlotElement).assignedNodes?.() ?? [];
    for (const child of assigned.length > 0 ? assigned : (element.shadowRoot ?? element).childNodes) {
      if (child.nodeName !== 'NOFRAMES') copy.append(copyOf(child));
    }
    for (const child of element.shadowRoot ? element.children : []) {
      if (!child.assignedSlot) copy.appendChild(copyOf(child) as Element).setAttribute('hidden', '');
    }
    return copy;
  };
  return { root: copyOf(document.documentElement) as Element, originals };
}

/** Runs in the page. */
function selectComposed(composed: () => Composed, within: ParentNode, css: string): Element[] {
  const isPlain = [...document.querySelectorAll('*')].every(
    (each) => !each.shadowRoot && each.localName !== 'frameset',
  );
  if (isPlain) return [...within.querySelectorAll(css)];
  const { root, originals } = composed();
  const scope = [...originals].find(([, original]) => original === within)?.[0] ?? root;
  return [...scope.querySelectorAll(css)].map((copy) => originals.get(copy)!);
}

const ENGINE = 'composed';
let registered: Promise<void> | undefined;

/** To be awaited before a context is opened. */
export function registerComposedSelectors(): Promise<void> {
  const all = `(within, css) => (${String(selectComposed)})(${String(compose)}, within, css)`;
  const content = `((queryAll) => ({ queryAll, query: (within, css) => queryAll(within, css)[0] }))(${all})`;
  return (registered ??= import('playwright-core').then(({ selectors }) => selectors.register(ENGINE, { content })));
}

/** A Playwright selector that finds in the live page what the CSS finds in its snapshot. */
export function composedSelector(css: string): string {
  return `${ENGINE}=${css}`;
}
