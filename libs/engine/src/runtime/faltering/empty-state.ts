import { textOf, ToolError } from '#recipes';
import { shownAddress, wasRedirected, wasRespelt } from '../../net/addresses.js';
import type { Sighting, Usual } from '../doubts.js';
import { excerpt, Spoiled } from '../failures.js';
import type { Shape } from '../onward/signs.js';
import { isCutOff, isDocument } from './cut-off.js';
import {
  differenceOf,
  hasContentInPlace,
  keyOfStatement,
  saysNothingIsThere,
  statementOf,
  tellsOfTrouble,
} from './messages.js';

export interface EmptyEvidence {
  /** A page that has rows now. */
  model: Sighting;
  shape: Shape;
  /** The keys of what the site said, in the tool's build, where it had no rows. */
  known: ReadonlySet<string>;
  usual: Usual;
  isList: boolean;
  /** The page for an input that can match nothing, if the site shows one. */
  askForNonsense: () => Promise<Sighting | undefined>;
}

/**
 * Only the site's own empty state is "no rows". Throws for a page that has something else in their place. Gives the key
 * of a statement that passes for it, but that a site could also make to whoever asks too quickly.
 */
export async function requireEmptyState(empty: Sighting, evidence: EmptyEvidence): Promise<string | undefined> {
  const { model, shape, known } = evidence;
  const difference = differenceOf(empty, model, shape);
  const { messages, hasContainer } = difference;
  if (messages.some(({ key }) => known.has(key))) return undefined;
  // A search may lead straight to its one match, whose page says "no reviews".
  const isElsewhere =
    evidence.isList &&
    wasRedirected(empty.page) &&
    !wasRedirected(model.page) &&
    !(hasContainer && wasRespelt(empty.page, model.page));
  if (!isElsewhere && saysNothingIsThere(difference)) return keyOfStatement(difference);
  const [notice] = messages.filter((message) => message.isInPlace || tellsOfTrouble(message));
  const isBare = shape.op === 'select' && (isCutOff(empty.page, evidence.usual) || isBlank(empty, model));
  if (!notice && !isBare && hasContainer && !isElsewhere) return undefined;

  const nonsense = await evidence.askForNonsense();
  const own = nonsense ? statementOf(differenceOf(nonsense, model, shape)) : [];
  if (own.some(({ key }) => messages.some((message) => message.key === key))) return keyOfStatement(difference);
  if (isElsewhere)
    throw new ToolError('recipe_failed', `the search leads to ${shownAddress(empty.page.url)}, which is no list`);
  const isSilent = !own.some(({ isInPlace }) => isInPlace) && (nonsense !== undefined || known.size === 0);
  // A site that leaves the list out without a word has that for its empty state.
  if (!notice && isSilent && (!isBare || nonsense?.page.text === empty.page.text)) return undefined;

  const shown = notice ? `has ${JSON.stringify(excerpt(notice.text, 120))}` : 'has nothing';
  const detail = `${shownAddress(empty.page.url)} ${shown} in place of the rows, which is not the site's own empty state`;
  // A repair can learn another layout, but no notice.
  throw hasContentInPlace(difference)
    ? new ToolError('recipe_failed', detail)
    : new Spoiled('site_unavailable', detail);
}

/** Not even the site's frame is there. A fragment has none. */
function isBlank(empty: Sighting, model: Sighting): boolean {
  return isDocument(model.page.text) && textOf(empty.page.html.children) === '';
}
