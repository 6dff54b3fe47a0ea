import { ToolError } from '../errors.js';
import { compileCss } from '../html/select.js';
import { parsePath } from '../json/path-syntax.js';
import { compileUntil } from '../json/until.js';
import { compilePattern } from '../pattern.js';
import { formEncodingOf } from '../templates/form-encoding.js';
import { compileHeader } from '../templates/render.js';
import { compileSelector } from '../templates/selector.js';
import { compileUrl, literalOriginOf } from '../templates/url.js';
import type { ControlPaging, GotoStep, HttpStep, MapStep, Paging, Recipe, SelectStep, Step } from '../types.js';
import { show } from '../values.js';
import { checkEmbedded, checkField, checkFields, checkSyntax } from './check-fields.js';
import { checkTemplates, type Names } from './check-templates.js';
import type { Location } from './location.js';

const MAX_NESTING = 4;
const BROWSER_OPS = new Set(['goto', 'click', 'fill', 'choose', 'press', 'scroll', 'wait', 'read']);
const SELECTOR_PREFIX = /^(aria|text|xpath|pierce|frame)\//;

/** What a tool declares, for its recipes to keep to. */
export interface Declarations {
  input?: ReadonlySet<string>;
  origins?: readonly string[];
}

/** What the steps so far, in one list, have made available. */
interface Context extends Names, Declarations {
  isBrowser: boolean;
  depth: number;
  hasPages: boolean;
  columns: Set<string>;
}

export function checkRecipe(recipe: Recipe, location: Location, declarations: Declarations = {}): void {
  const isBrowser = recipe.strategy === 'browser_script';
  const context = { ...declarations, isBrowser, vars: new Set<string>(), depth: 0, hasPages: false };
  checkSteps(recipe.steps, { ...context, columns: new Set() }, location.at('steps'));
}

/** Gives the names of the fields and locals that the steps produce. */
function checkSteps(steps: Step[], outer: Context, location: Location): Set<string> {
  if (outer.depth >= MAX_NESTING) location.fail(`steps are nested more than ${MAX_NESTING} levels deep`);
  const context = {
    ...outer,
    vars: new Set(outer.vars),
    depth: outer.depth + 1,
    hasPages: false,
    columns: new Set<string>(),
  };
  const early = steps.findIndex((step, at) => 'download' in step && (outer.depth > 0 || at < steps.length - 1));
  if (early >= 0) location.at(early, 'download').fail("belongs to the recipe's last step");
  steps.forEach((step, index) => checkStep(step, context, location.at(index)));
  return context.columns;
}

function checkStep(step: Step, context: Context, location: Location): void {
  if (BROWSER_OPS.has(step.op) && !context.isBrowser) {
    location.at('op').fail(`"${step.op}" needs the strategy browser_script`);
  }
  if (['map', 'select', 'expect', 'link'].includes(step.op) && !context.hasPages) {
    location.fail(`"${step.op}" needs an "http" or "read" step before it`);
  }
  if ('when' in step) checkTemplates(step.when, context, location.at('when'));
  if ('download' in step) {
    checkTemplates(step.download?.name, context, location.at('download', 'name'));
    checkField(step.download?.signIn, location.at('download', 'signIn'));
  }
  switch (step.op) {
    case 'link':
      checkSyntax(step.css, compileCss, location.at('css'));
      for (const key of ['caption', 'address', 'row'] as const) checkTemplates(step[key], context, location.at(key));
      context.vars.add(step.as);
      return;
    case 'http':
      return checkHttp(step, context, location);
    case 'map':
    case 'select':
      return checkRows(step, context, location);
    case 'lookup': {
      if (context.input?.has(step.input) === false)
        location.at('input').fail(`${show(step.input)} is not in inputSchema`);
      const columns = step.refresh && checkSteps(step.refresh, context, location.at('refresh'));
      if (columns && !(columns.has('label') && columns.has('value'))) {
        location.at('refresh').fail('must give rows with the fields "label" and "value"');
      }
      context.vars.add(step.as);
      return;
    }
    case 'each': {
      if (context.columns.size === 0) location.fail('"each" needs a "map" or "select" step before it');
      const added = checkSteps(step.steps, { ...context, row: new Set(context.columns) }, location.at('steps'));
      for (const name of added) context.columns.add(name);
      return;
    }
    case 'expect':
      if (!step.present && !step.absent && !step.samePath && !step.complete && step.provedRows === undefined) {
        location.fail('needs "present", "absent", "samePath", "complete" or "provedRows"');
      }
      if (step.pages) {
        if (step.provedRows === undefined || step.present || step.absent || step.samePath || step.complete)
          location.at('pages').fail('goes with "provedRows" alone');
        const vars = new Set([...context.vars, step.pages.as]);
        checkSteps(step.pages.steps, { ...context, vars }, location.at('pages', 'steps'));
      }
      checkField(step.present, location.at('present'));
      return checkField(step.absent, location.at('absent'));
    case 'goto':
      context.hasPages = true;
      return checkAddress(step, context, location);
    case 'read':
      context.hasPages = true;
      checkSyntax(step.response, compilePattern, location.at('response'));
      checkSyntax(step.awaits, compilePattern, location.at('awaits'));
      if (step.paginate && !step.paginate.next && !step.paginate.scroll) {
        location.at('paginate').fail('needs "next" or "scroll"');
      }
      checkControlPaging(step.paginate ?? {}, location.at('paginate'));
      return checkField(step.paginate?.next, location.at('paginate', 'next'));
    case 'press':
      return;
    default:
      checkTemplates(step.target, context, location.at('target'), checkSelector);
      if ('value' in step) checkTemplates(step.value, context, location.at('value'));
  }
}

/** The browser knows more CSS than we do, so only the template and its quotes are checked. */
function checkSelector(template: string): void {
  if (template.replace(SELECTOR_PREFIX, '').trim() === '')
    throw new ToolError('invalid_recipe', 'the selector is empty');
  compileSelector(template);
}

function checkAddress(step: HttpStep | GotoStep, context: Context, location: Location): void {
  checkTemplates(step.url, context, location.at('url'), compileUrl);
  const origin = literalOriginOf(step.url);
  if (origin && context.origins?.includes(origin) === false) location.at('url').fail(`${origin} is not in origins`);
  checkTemplates(step.query, context, location.at('query'));
  checkSyntax(step.charset, formEncodingOf, location.at('charset'));
}

function checkHttp(step: HttpStep, context: Context, location: Location): void {
  const request = { ...context, loop: step.paginate && 'var' in step.paginate ? step.paginate.var : undefined };
  checkAddress(step, request, location);
  checkTemplates(step.headers, request, location.at('headers'), compileHeader);

  const [body, another] = (['json', 'form', 'multipart'] as const).filter((key) => step[key] !== undefined);
  if (another) location.fail(`"${body}" and "${another}" cannot be used together`);
  if (body && (step.method === 'GET' || step.method === 'HEAD')) location.at(body).fail(`a ${step.method} has no body`);
  if (body) checkTemplates(step[body], request, location.at(body));

  if (step.paginate) checkPaging(step.paginate, context, location.at('paginate'));
  checkFields(step.save, location.at('save'));
  const saved = Object.keys(step.save ?? {});
  step.optional?.forEach((name, index) => {
    if (!Object.hasOwn(step.save ?? {}, name)) location.at('optional', index).fail(`${show(name)} is not in "save"`);
  });
  for (const name of saved) context.vars.add(name);
  context.hasPages = true;
}

function checkControlPaging({ numbered, ending }: ControlPaging, location: Location): void {
  checkSyntax(numbered?.path, compilePattern, location.at('numbered', 'path'));
  checkField(ending, location.at('ending'));
}

function checkPaging(paging: Paging, context: Context, location: Location): void {
  if (!('var' in paging)) checkControlPaging(paging, location);
  if ('next' in paging) return checkField(paging.next, location.at('next'));
  if ('submit' in paging) {
    checkField(paging.submit, location.at('submit'));
    checkSyntax(paging.form, compileCss, location.at('form'));
    return checkFields(paging.set, location.at('set'));
  }
  checkSyntax(paging.until, compileUntil, location.at('until'));
  if ('cursor' in paging) {
    checkField(paging.cursor, location.at('cursor'));
    checkTemplates(paging.start, context, location.at('start'));
  } else if (paging.step === 0) {
    location.at('step').fail('must not be 0');
  }
}

function checkRows(step: MapStep | SelectStep, context: Context, location: Location): void {
  if (step.op === 'map') {
    checkSyntax(step.path, parsePath, location.at('path'));
    checkEmbedded(step.embedded, location.at('embedded'));
  } else {
    checkSyntax(step.rows, compileCss, location.at('rows'));
    checkSyntax(step.hidden, compileCss, location.at('hidden'));
    if (step.run && step.rows === undefined) location.at('run').fail('needs "rows"');
  }
  const columns = new Set(Object.keys(step.fields));
  if (columns.size === 0) location.at('fields').fail('needs at least one field');
  for (const name of Object.keys(step.locals ?? {})) {
    if (columns.has(name)) location.at('locals', name).fail('is also the name of a field');
    columns.add(name);
  }
  checkFields(step.fields, location.at('fields'));
  checkFields(step.locals, location.at('locals'));
  checkField(step.total, location.at('total'));
  checkField(step.empty, location.at('empty'));

  const checkColumn = (name: string | undefined, at: Location): void => {
    if (name !== undefined && !columns.has(name)) at.fail(`${show(name)} is neither a field nor a local`);
  };
  if (step.op === 'map') checkColumn(step.order?.by, location.at('order', 'by'));
  checkColumn(step.distinct, location.at('distinct'));
  step.where?.forEach(({ field, is, value }, index) => {
    const at = location.at('where', index);
    checkColumn(field, at.at('field'));
    if (is !== 'filled' && value === undefined) at.at('value').fail('is missing');
    checkTemplates(value, context, at.at('value'));
  });
  for (const name of columns) context.columns.add(name);
}
