import { isObject, type Json, type JsonObject, type Page } from '#recipes';
import { containing, exactly, withWord } from '../../lexicon/match.js';
import {
  CODE_KEYS,
  DELETED_KEYS,
  DOUBTFUL_KEYS,
  ERROR_KEYS,
  FAILED_STATES,
  ID_KEYS,
  MESSAGE_KEYS,
  PENDING_WORDS,
  REDIRECT_KEYS,
  SERVER_FAULTS,
  STATE_KEYS,
  STORED_KEYS,
  SUCCEEDED_STATES,
  SUCCESS_KEYS,
} from '../../lexicon/outcomes.js';
import { spelled } from '../../net/safety.js';
import { essence, marksOf, toneOf } from './tone.js';
import { type Attempt, type Finding, rejected, unfinished, unknown, written } from './types.js';

/** Deep enough for GraphQL's `data.createThing.userErrors`. */
const MAX_DEPTH = 3;

function isFilled(value: Json | undefined): boolean {
  return typeof value === 'object' && value !== null
    ? Object.values(value).some(isFilled)
    : Boolean(value) && value !== '0';
}

/** The answer and the objects near its top, where a site says how it went. */
function envelopesOf(json: Json | undefined, depth = 1): JsonObject[] {
  if (Array.isArray(json)) return depth === 1 ? json.slice(0, 20).flatMap((item) => envelopesOf(item, depth)) : [];
  if (!isObject(json) || depth > MAX_DEPTH) return [];
  return [json, ...Object.values(json).flatMap((member) => envelopesOf(member, depth + 1))];
}

function membersOf(objects: JsonObject[], key: RegExp): Json[] {
  return objects.flatMap((object) =>
    Object.entries(object).flatMap(([name, value]) => (key.test(name) ? [value] : [])),
  );
}

export function wordsIn(value: Json | undefined): string | undefined {
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? value : undefined;
  const preferred = isObject(value)
    ? [...membersOf([value], exactly(MESSAGE_KEYS)), ...membersOf([value], exactly(ERROR_KEYS))]
    : [];
  const texts = (preferred.length > 0 ? preferred : Object.values(value))
    .slice(0, 5)
    .flatMap((each) => wordsIn(each) ?? []);
  return texts.join(' ') || undefined;
}

export function idIn(json: Json | undefined): string | undefined {
  const id = membersOf(envelopesOf(json), exactly(ID_KEYS)).find((each) => ['string', 'number'].includes(typeof each));
  return id === undefined ? undefined : `${id as string | number}`;
}

/** An address that the answer tells the page to open. */
export function redirectIn(json: Json | undefined): string | undefined {
  const [address] = isObject(json) ? membersOf([json], exactly(REDIRECT_KEYS)) : [];
  return typeof address === 'string' && address !== '' ? address : undefined;
}

/** GraphQL tells of a mutation that ran, and whose result could not be read, in the same way as of one that failed. */
function mayHaveRun(errors: Json[]): boolean {
  return errors.flat().some((error) => {
    if (!isObject(error)) return false;
    const isDeep = Array.isArray(error.path) && error.path.length > 1;
    return isDeep || containing(SERVER_FAULTS).test(JSON.stringify([error.extensions, error.message]));
  });
}

function awaitsConfirmation(objects: JsonObject[], states: Json[]): boolean {
  const raised = objects.flatMap((object) => Object.keys(object).filter((key) => object[key] === true));
  return [...raised, ...states].some((each) => typeof each === 'string' && withWord(PENDING_WORDS).test(spelled(each)));
}

export function judgeJson(json: Json, page: Page, { values, isDestructive }: Attempt): Finding {
  if (typeof json !== 'object' || json === null) {
    if (json === true || (typeof json === 'number' && json > 0)) return written(`the site answered ${json}`, { page });
    return judgeText(String(json), page, values);
  }
  const objects = envelopesOf(json);
  const top = objects.filter((object) => object === json || (Array.isArray(json) && json.includes(object)));
  const isOwn = (value: Json): boolean => typeof value === 'string' && values.includes(value);
  const errors = membersOf(objects, exactly(ERROR_KEYS)).filter((value) => isFilled(value) && !isOwn(value));
  const flags = membersOf(objects, exactly(SUCCESS_KEYS));
  const states = membersOf(top, exactly(STATE_KEYS)).filter((value) => !isOwn(value));
  const isNamed = (pattern: RegExp): boolean =>
    states.some((state) => typeof state === 'string' && pattern.test(state));
  const codes = membersOf(top, containing(CODE_KEYS)).filter((code) => typeof code === 'number');
  const said = wordsIn(membersOf(top, exactly(MESSAGE_KEYS)).filter((value) => !isOwn(value)));
  const hasRecord = 'jsonrpc' in (top[0] ?? {}) ? isFilled(top[0]!.result) : idIn(json) !== undefined;
  const saysYes = flags.includes(true) || isNamed(exactly(SUCCEEDED_STATES));
  const saysNo =
    errors.length > 0 ||
    flags.includes(false) ||
    isNamed(exactly(FAILED_STATES)) ||
    codes.some((code) => code >= 400 && code < 500);
  const message = wordsIn(errors) ?? said;

  if (saysNo) {
    const isPartial = top.some(
      ({ data, errors: own }) =>
        isObject(data) && isFilled(data) && Array.isArray(own) && own.some((each) => isObject(each) && 'path' in each),
    );
    const isMixed = saysYes || hasRecord || isPartial || mayHaveRun(errors);
    return isMixed
      ? unknown('the site gave mixed signs', { page, message })
      : rejected('it answered with an error', { page, message });
  }
  // An answer can echo a record's id although it failed, and not every site spells its "no" as false.
  const hintsAtFailure =
    membersOf(top, exactly(SUCCESS_KEYS)).some((flag) => flag === 0 || flag === '0' || flag === 'false') ||
    (!saysYes && codes.some((code) => code >= 500 && code < 600));
  if (hintsAtFailure) return unknown("the site's answer may tell of a failure", { page, message });
  if (awaitsConfirmation(top, states)) return unfinished({ page, message });
  if (saysYes) return written('the site answered without errors', { page, message });

  // An id alone proves nothing: it may be the request's, or that of a record which was not saved.
  const soundsBad = (text = ''): boolean => ['bad', 'mixed'].includes(toneOf(text, values));
  const outcomes = membersOf(objects, isDestructive ? exactly(DELETED_KEYS) : exactly(STORED_KEYS));
  const isEchoed = objects.some((object) => Object.values(object).some(isOwn));
  if (hasRecord && (isEchoed || outcomes.includes(true)) && !outcomes.includes(false) && !soundsBad(said)) {
    return written('the site answered with the record', { page, message });
  }
  const isEmptyResult = top.some(
    ({ data }) => isObject(data) && Object.values(data).every((each) => each === null || each === false),
  );
  // A site's own codes mean success with 0 as often as with 1, unless a record comes with the 0.
  const hasOwnCode = codes.some((code) => (code < 200 || code >= 300) && !(code === 0 && hasRecord));
  const isUnclear = (said !== undefined || hasOwnCode) && toneOf(said ?? '', values) !== 'good';
  const hasComplaint = [...membersOf(objects, exactly(MESSAGE_KEYS)), ...states].some((each) =>
    soundsBad(wordsIn(each)),
  );
  // Without a record, whatever stands beside the echo of the input may be the site's "no" in its own words.
  const isUnexplained = (value: Json): boolean =>
    value === false || (typeof value === 'string' && isFilled(value) && !isOwn(value) && isEchoed);
  const mayObject =
    !hasRecord &&
    toneOf(said ?? '', values) !== 'good' &&
    (states.some((state) => typeof state === 'string') ||
      top.some((object) =>
        Object.entries(object).some(
          ([key, value]) => !exactly(ERROR_KEYS, REDIRECT_KEYS).test(key) && isUnexplained(value),
        ),
      ));
  const isDoubtful =
    isEmptyResult ||
    isUnclear ||
    hasComplaint ||
    mayObject ||
    membersOf(objects, exactly(DOUBTFUL_KEYS)).includes(false);
  return isDoubtful
    ? unknown("the site's answer does not say", { page, message })
    : written('the site answered without errors', { page, message });
}

export function judgeText(text: string, page: Page, values: string[]): Finding {
  const message = text.trim();
  // A script that dies on the server leaves an empty page.
  const isBlankPage = page.status === 200 && /html/i.test(page.headers['content-type'] ?? '');
  if (message === '' && !isBlankPage) return written(`the site answered ${page.status}`, { page });
  const isGood = message.length < 200 && toneOf(message, values) === 'good';
  return (isGood ? written : unknown)(isGood ? 'the site said so' : "the site's answer does not say", {
    page,
    message,
  });
}

export function judgeXml(page: Page, { values }: Attempt): Finding {
  // Markup inside a CDATA section is content, not the answer's own structure.
  const pieces = page.text.split('<![CDATA[').map((piece, at) => (at === 0 ? ['', piece] : piece.split(']]>')));
  const structure = pieces.map(([, rest = '']) => rest).join('');
  const text = page.text
    .replaceAll('<![CDATA[', '')
    .replaceAll(']]>', '')
    .replace(/<[^<>]*>/g, ' ');
  if (/<[\w:-]{0,40}(errors?|fault)\b[^<>]*(?<!\/)>/i.test(structure)) {
    return rejected('it answered with an error', { page, message: text });
  }
  const shown = essence(text.replace(/&#?\w+;/g, ''));
  // The input alone may be an echo.
  const hasId = /[<\s_:-]id(=["']|>)0*[1-9]/i.test(structure);
  const soundsBad = ['bad', 'mixed'].includes(toneOf(structure.replace(/<[^<>]*>/g, ' '), values));
  if (hasId && !soundsBad && marksOf(values).some((mark) => shown.includes(mark))) {
    return written('the site answered with the record', { page });
  }
  return judgeText(text.trim() || page.text, page, values);
}
