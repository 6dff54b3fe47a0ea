import type { Element } from 'domhandler';
import { escapeTemplate, type LinkStep, lineage, type Page, selectAll, textOf, queryOf } from '#recipes';
import { holdsWord } from '../explore/addresses.js';
import { attributeIs, isStableName } from '../page/selectors.js';
import { isOpaque } from '../request/opaque.js';
import { place, templateOfText, type Variable } from '../request/placing.js';
import { type Part, shapeOfAddress } from '../request/shape.js';
import { cellsAround, linksFor, targetOf } from '../runtime/steps/link.js';
import type { Task } from '../spec/task.js';
import { classesOf } from '../values/kinds.js';
import { asText, unique } from '../values/text.js';

export const LINKING = 'a[href], :is(img, iframe, embed)[src]';
const KEPT = 4;

export interface LinkWay {
  step: LinkStep;
  /** The inputs that pick the link. */
  carries: string[];
}

type Picking = Pick<LinkStep, 'caption' | 'address' | 'row'>;

/** What may be the example's own, and no part of the site. */
export function mayBeOfRecord(text: string, fileName = ''): boolean {
  const stem = fileName.replace(/\..*/, '');
  return (
    /\d/.test(text.replace(/^v\d$/, '')) ||
    isOpaque(text) ||
    (fileName !== '' && text.includes(fileName)) ||
    (stem.length > 2 && text.includes(stem))
  );
}

/** By what the link leads to, then by where it stands, and last by the kind of file. */
function selectorsOf(link: Element, url: URL, isOwn: (text: string) => boolean): string[] {
  const attribute = link.name === 'a' ? 'href' : 'src';
  const written = link.attribs[attribute]!;
  const having = (text: string): string => attributeIs(attribute, text, '*=');
  const words = written
    .split(/[?#]/)[0]!
    .split('/')
    .map((word, at, all) => ({ word, isLast: at === all.length - 1 }));
  const pieces = [
    ...words.flatMap(({ word, isLast }) => (word && !isOwn(word) ? (isLast ? `/${word}` : `/${word}/`) : [])),
    ...[...queryOf(url)].map(([name, value]) => `${name}=${isOwn(value) || /\W/.test(value) ? '' : value}`),
  ].filter((piece) => written.includes(piece));
  const namesOf = (element: Element): string[] => [
    ...(element.attribs.id && isStableName(element.attribs.id) ? [`#${element.attribs.id}`] : []),
    ...classesOf(element).flatMap((each) => (isStableName(each) ? `.${each}` : [])),
  ];
  const byAddress = link.name + (pieces.map(having).join('') || `[${attribute}]`);
  const own = [...namesOf(link), ...('download' in link.attribs ? ['[download]'] : [])];
  const holders = lineage(link).slice(1, 6).flatMap(namesOf);
  const extension = /(\.tar)?\.[a-z]\w{1,4}$/i.exec(url.pathname)?.[0];
  return [
    ...(pieces.length > 0 ? [byAddress] : []),
    ...own.map((name) => byAddress + name),
    ...holders.map((holder) => `${holder} ${byAddress}`),
    byAddress,
    ...(extension ? [byAddress + having(extension)] : []),
  ];
}

function variablesOf({ inputs }: Task): Variable[] {
  return Object.entries(inputs).map(([name, value]) => ({ placeholder: `input.${name}`, sent: asText(value) }));
}

/** What an address calls one of its values: the parameter, or the segment before it. */
function nameIn(parts: Part[], part: Part): string | undefined {
  return part.place === 'path' ? parts[parts.indexOf(part) - 1]?.value : part.name;
}

/**
 * The parts of the link's address that are inputs. A number that the page's own address calls something else is
 * `doubtful`: the first attachments of a site have the numbers of its first records.
 */
function inputsIn(url: URL, page: Page, variables: Variable[]): { template: string; isDoubtful: boolean }[] {
  const [shape, { parts: here }] = [shapeOfAddress(url.href), shapeOfAddress(page.url)];
  return [...place(variables, shape).templates].flatMap(([part, template]) => {
    const twins = here.filter(({ value }) => value === part.value && /^\d+$/.test(value));
    const isDoubtful = twins.length > 0 && twins.every((twin) => nameIn(here, twin) !== nameIn(shape.parts, part));
    return template === null ? [] : { template, isDoubtful };
  });
}

/** Whether the file's address has an input only as such a number. */
export function mayBeByChance(address: string, page: Page, task: Task): boolean {
  return inputsIn(new URL(address), page, variablesOf(task)).some(({ isDoubtful }) => isDoubtful);
}

/** The ways in which the inputs, or else a fixed caption, single out the link. */
function pickingsOf(
  link: Element,
  address: string[],
  variables: Variable[],
  isOwn: (text: string) => boolean,
): Picking[] {
  const text = textOf(link);
  const inCaption = templateOfText(text, variables);
  const cell = variables.find(({ sent }) => sent !== text && cellsAround(link).includes(sent));
  const isPlain = (template: string): boolean => !isOwn(template.replace(/\{\{.*?\}\}/g, ''));
  const byInputs: Picking = {
    ...(address.some(isPlain) && { address: address.filter(isPlain) }),
    ...(inCaption.placed.length > 0 && isPlain(inCaption.template) && { caption: inCaption.template }),
  };
  const bases = [
    byInputs,
    { address: byInputs.address },
    ...(cell ? [{ ...byInputs, row: `{{${cell.placeholder}}}` }] : []),
  ];
  const fixed = text && !isOwn(text) && inCaption.placed.length === 0 ? escapeTemplate(text) : undefined;
  return [...bases, ...(fixed ? bases.map((base) => ({ ...base, caption: fixed })) : [])];
}

function waysWithout(page: Page, address: string, as: string, task: Task, fileName?: string): LinkWay[] {
  const variables = variablesOf(task);
  const isOwn = (text: string): boolean =>
    mayBeOfRecord(text, fileName) || templateOfText(text, variables).placed.length > 0 || /%/.test(text);
  const scope = { site: task.site, input: task.inputs, session: {}, loop: {}, vars: {} };
  const links = selectAll(LINKING, page.html).filter((link) => targetOf(link, page)?.href === address);
  const url = new URL(address);
  const waysOf = (link: Element, pieces: string[]): LinkWay[] => {
    const pickings = pickingsOf(link, pieces, variables, isOwn);
    return selectorsOf(link, url, isOwn).flatMap((css) =>
      pickings.flatMap((picking): LinkWay | [] => {
        const step: LinkStep = { op: 'link', as, css, ...picking };
        const found = linksFor(step, page, scope);
        if (found.length !== 1 || found[0]!.url.href !== address) return [];
        const said = JSON.stringify(picking);
        return {
          step,
          carries: Object.keys(task.inputs).filter((name) => new RegExp(`input\\.${name}[ }]`).test(said)),
        };
      }),
    );
  };
  const inputs = inputsIn(url, page, variables);
  const ways = [inputs.filter(({ isDoubtful }) => !isDoubtful), inputs].flatMap((some) => {
    const pieces = some.map(({ template }) => template);
    const found = links.flatMap((link) => waysOf(link, pieces));
    const distinct = unique(found, ({ step }) => JSON.stringify(step));
    return distinct.sort((a, b) => b.carries.length - a.carries.length).slice(0, KEPT);
  });
  return unique(ways, ({ step }) => JSON.stringify(step));
}

/**
 * Steps that find this link and no other on its page, by nothing that is the example's own. A file that the task calls
 * by its name is first sought by that, since a record may have another file in its place.
 */
export function linkWays(page: Page, address: string, as: string, task: Task, fileName: string): LinkWay[] {
  const isNamed = holdsWord(task.text, fileName.replace(/\..*/, ''));
  return [
    ...(isNamed ? waysWithout(page, address, as, task).slice(0, 1) : []),
    ...waysWithout(page, address, as, task, fileName),
  ];
}
