import { setTimeout as sleep } from 'node:timers/promises';
import type { Element } from 'domhandler';
import type { Frame, FrameLocator, Locator, Page } from 'playwright-core';
import { compileSelector, lineage, type Scope, type Target, ToolError } from '#recipes';
import { shownAddress } from '../../net/addresses.js';
import { throwIfAborted } from '../../net/cancellation.js';
import { composedSelector } from './composed.js';
import type { Frames } from './frames.js';

type Role = Parameters<Page['getByRole']>[0];

/** What is to go is mostly a sign that the site is still working. */
const GONE_TIMEOUT_MS = 30_000;
const POLL_MS = 50;
const FRAME_STEP = 'frame/';
const INTERACTIVE_ROLES: Role[] = [
  'link',
  'textbox',
  'searchbox',
  'combobox',
  'spinbutton',
  'checkbox',
  'radio',
  'switch',
  'tab',
  'menuitem',
  'option',
  'treeitem',
];

/** Looks for a target, as often as it is asked to. */
export class Search {
  private readonly chains: string[][];

  constructor(
    private readonly frames: Frames,
    target: Target,
    scope: Scope,
    /** A file field is mostly kept behind a button of the page's own. */
    private readonly mayBeHidden = false,
  ) {
    this.chains = target.map((chain) => [chain].flat().map((template) => compileSelector(template)(scope)));
  }

  /** The first selector that gives exactly one visible element, or else the first visible match of any. */
  async find(): Promise<Locator | undefined> {
    let ambiguous: Locator | undefined;
    for (const chain of this.chains) {
      for (const candidate of await this.candidatesOf(chain, this.frames.main)) {
        const shown = this.mayBeHidden ? candidate : candidate.filter({ visible: true });
        // One selector that this browser cannot parse must not hide the others.
        const count = await shown.count().catch(() => 0);
        if (count === 1) return shown.first();
        if (count > 1) ambiguous ??= shown.first();
      }
    }
    return ambiguous;
  }

  /** Until none of the selectors gives a visible element. */
  async awaitGone(signal: AbortSignal): Promise<void> {
    const deadline = Date.now() + GONE_TIMEOUT_MS;
    while (await this.find()) {
      if (Date.now() > deadline) throw new ToolError('timeout', `${this.address} still shows ${this.tried}`);
      await sleep(POLL_MS);
      throwIfAborted(signal);
    }
  }

  notFound(): ToolError {
    return new ToolError('recipe_failed', `${this.address} shows no element for ${this.tried}`);
  }

  private get address(): string {
    return shownAddress(this.frames.page.url());
  }

  private get tried(): string {
    return this.chains.map((chain) => chain.join(' >>> ')).join(' | ');
  }

  private async candidatesOf([first = '', ...rest]: string[], frame: Frame): Promise<Locator[]> {
    if (!first.startsWith(FRAME_STEP))
      return rest.reduce((hosts, selector) => hosts.flatMap((host) => within(host, selector)), within(frame, first));
    const inner = await this.framesFor(first.slice(FRAME_STEP.length), frame);
    return (await Promise.all(inner.map((each) => this.candidatesOf(rest, each)))).flat();
  }

  /** A frame's number changes with the advertisements and banners before it, so it only says which to try first. */
  private async framesFor(name: string, parent: Frame): Promise<Frame[]> {
    const own = this.frames.inside(parent);
    if (/^\d+$/.test(name)) {
      const named = parent.childFrames()[Number(name)];
      return own.sort((a, b) => Number(b === named) - Number(a === named));
    }
    const elements = await parent
      .locator(composedSelector(name))
      .elementHandles()
      .catch(() => []);
    const shown = await Promise.all(elements.map((element) => element.contentFrame().catch(() => null)));
    return own.filter((frame) => shown.includes(frame));
  }
}

/** The steps that lead into the frames which these selectors or numbers name, from the outermost on. */
export function frameSteps(frames: readonly (string | number)[]): string[] {
  return frames.map((frame) => FRAME_STEP + frame);
}

export function entersFrame(target: Target): boolean {
  return target.flat().some((selector) => selector.startsWith(FRAME_STEP));
}

/** A target that has these selectors, in the frame that `like` is in. */
export function inFrameOf(like: Target | undefined, selectors: string[]): Target {
  const way = [like?.at(-1) ?? []].flat().filter((selector) => selector.startsWith(FRAME_STEP));
  return way.length === 0 ? selectors : selectors.map((selector) => [...way, selector]);
}

/** Playwright's CSS, role and text engines all look into open shadow roots, but its CSS does not follow slots. */
function within(root: Frame | Locator, selector: string): Locator[] {
  const [, engine, rest = ''] = /^(aria|text|xpath|pierce)\/(.*)$/s.exec(selector) ?? [];
  if (engine === 'aria') return byAccessibleName(root, rest);
  if (engine === 'text') return [root.getByText(rest, { exact: true }), root.getByText(rest)];
  if (engine === 'xpath') return [root.locator(`xpath=${rest}`)];
  return engine
    ? [root.locator(composedSelector(rest)), root.locator(`css=${rest}`)]
    : [root.locator(`css=${selector}`)];
}

function byAccessibleName(root: Frame | Locator, selector: string): Locator[] {
  const roleSuffix = /\[role=["']?(\w+)["']?\]$/.exec(selector);
  const name = selector.slice(0, roleSuffix?.index);
  const options = name ? { name, exact: true } : {};
  // Chromium's accessibility tree calls an img an image.
  if (roleSuffix) return [root.getByRole((roleSuffix[1] === 'image' ? 'img' : roleSuffix[1]) as Role, options)];
  const exact = { exact: true };
  return [
    INTERACTIVE_ROLES.reduce((any, role) => any.or(root.getByRole(role, options)), root.getByRole('button', options)),
    root.getByLabel(name, exact).or(root.getByPlaceholder(name, exact)),
    root.getByText(name, exact).or(root.getByAltText(name, exact)).or(root.getByTitle(name, exact)),
  ];
}

/** The frame of a snapshot that the element is in. */
export function frameAround(element: Element): Element | undefined {
  return lineage(element).find((each) => each !== element && each.name === 'iframe');
}

/**
 * Finds a snapshot's element by its rank among those of its name in its document. A path would not do: parsing the
 * snapshot adds elements, such as a `tbody`, that a script left out.
 */
export function locatorOf(page: Page, element: Element): Locator {
  const frame = frameAround(element);
  let root: NonNullable<Element['parent']> = element;
  while (root.parent && root !== frame) root = root.parent;
  let rank = 0;
  const pending = [...root.children].reverse();
  for (let node = pending.pop(); node && node !== element; node = pending.pop()) {
    // A template's content is a fragment, which the live document does not search either.
    if (!('attribs' in node)) continue;
    if (node.name === element.name) rank++;
    if (node.name !== 'iframe') for (const child of node.children.toReversed()) pending.push(child);
  }
  const document: Page | FrameLocator = frame ? locatorOf(page, frame).contentFrame() : page;
  return document.locator(composedSelector(element.name.replace(/[^\w-]/g, '\\$&'))).nth(rank);
}
