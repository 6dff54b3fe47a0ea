export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type JsonObject = Record<string, Json>;
export type Row = JsonObject;

/** Cheapest first. */
export const STRATEGIES = ['official_api', 'http_replay', 'html_fetch', 'browser_script'] as const;
export type Strategy = (typeof STRATEGIES)[number];

/**
 * Text with `{{site}}`, `{{input.x}}`, `{{session.x}}`, `{{loop.x}}`, `{{vars.x}}`, `{{row.x}}` or
 * `{{now.seconds}}` (`millis`, `iso`) in it. Filters follow a bar: `path` keeps the slashes of a value in a URL's path,
 * `lower` and `upper` change case, `quoted` puts a backslash before `"` and `\`, `encoded` percent-encodes, and `text`
 * and `number` make a whole JSON value a string or a number. Others take JSON after a colon: `date:"dd.MM.yyyy"`,
 * `or:""` or `or:vars.x` for a value that is left out, `gives:"on"` for any value but `false`, `pick:`, `before:`,
 * `after:` and `join:`. With `optional`, a parameter, JSON member or segment that is only this placeholder is left out with its value.
 */
export type Template = string;

/** Every transform passes null on. */
export type Transform =
  | { op: 'trim' }
  | { op: 'case'; to: 'upper' | 'lower' | 'title' }
  /** The one number in a text. No digits give null; several numbers, or grouping that fits another locale, an error. */
  | {
      op: 'number';
      decimal?: '.' | ',';
      divideBy?: number;
      /** What follows a colon counts in sixtieths: `2:30` is 2.5. */
      sixtieths?: boolean;
      /** All that may stand around the number, such as `$` or `kg`. Anything else may change its meaning, and is an error. */
      units?: string[];
    }
  /** `from` and `to` are Unicode date patterns, `iso`, `seconds` or `millis`. Times keep the zone they were written in. */
  | {
      op: 'date';
      from: string;
      to: string;
      /** The language in which a month's name is sought first. Without it, a name must mean the same in all that have it. */
      locale?: string;
    }
  /** The address made absolute against the page, or with `param` that query parameter's value. */
  | { op: 'url'; param?: string }
  /** The first group of the first match, or null. Sees the text with its line breaks. */
  | { op: 'pattern'; pattern: string }
  /** A value that the table lacks is an error. */
  | { op: 'lookup'; table: JsonObject }
  /** Any value as a string, a list or object as JSON; with `html`, the text of a piece of markup. */
  | { op: 'text'; html?: boolean };

/** JSON inside a page: the text of the first `css` match that has it, or its `attribute`, from after the text `after`. */
export interface Embedded {
  css: string;
  attribute?: string;
  after?: string;
  /**
   * `json-ld`: the things of all the page's JSON-LD, in a list for each `@type`. `flight`: the rows that React Server
   * Components push in pieces, each after `after`. `devalue`: Nuxt's flat list. References are followed in the last two.
   */
  format?: 'json-ld' | 'flight' | 'devalue';
}

/** Where one value is, seen from a row or from a whole page. */
export interface Reader {
  /** JSONPath from the row. */
  path?: string;
  /** The member's name, when the rows are the members of an object. */
  key?: boolean;
  embedded?: Embedded;
  /** A type of the page's JSON-LD and a chain of its properties, such as `Product.brand`. */
  linked?: string;

  /** Starts at the row's cell under this table header (or at this index from 0), merged cells counted. */
  column?: string | number;
  /** Starts at what follows the element with this text (a colon aside): a `th`'s cell, a `dt`'s `dd`. */
  label?: string;
  /** Starts at the nearest match of this selector that precedes or contains the row, such as its section's heading. */
  before?: string;
  /** Selects below the start, or the start itself if there is no selector. The first match that gives a value wins. */
  css?: string;
  /** Keeps the matches whose text, `aria-label`, `title` or `value` fits this pattern. */
  named?: string;
  /** Keeps only this one of the matches, counted from 0, or from -1 at the end. */
  nth?: number;
  /** Reads every match, with this text between them. */
  join?: string;
  attribute?: string;
  /** Reads the element's own text, without that of its children. */
  own?: boolean;
  /** Leaves out the text of the element's children that match this selector, such as a badge. */
  except?: string;
  /** Reads the tooltip of a text that has one, and the text itself otherwise. */
  tooltip?: boolean;
  /** Reads a form's control: its text, its chosen option, or `true` or `false` for a checkbox; or else a box's label. */
  control?: 'value' | 'label';

  /** Reads the address of an image, also of one that is loaded late. */
  image?: boolean;

  header?: string;
  cookie?: string;

  /** Gives a list with the value of every match, or `[]`. Transforms apply to each entry. */
  all?: boolean;
  /** With `all`: each match is several entries, with this between them. */
  split?: string;
  /** With `all`: looks only under the heading with this text, up to the next heading of its rank. */
  section?: string;
  /** Makes an object of the match, or with `all` of each. */
  fields?: Record<string, Field>;

  transforms?: Transform[];
  /** The place must exist, though it may be empty: in `every` row, or in `some` row of a result. */
  required?: 'every' | 'some';
  /** For a value that is found by its position: how many like places there must be around it. */
  among?: number;
  /** Matches that give different values are `ambiguous`, where otherwise the first would win. */
  single?: boolean;
  /** Other places that always had the same value. If one has another, and none has this one, the call is `ambiguous`. */
  rivals?: Reader[];
}

/** A string is a JSONPath if it starts with `$`, and a CSS selector otherwise. */
export type Field = string | Reader;

/** How to read a page, as a model, an agent or a person proposes it. What it leaves out, the compiler finds. */
export interface ProposedReader {
  /** A CSS selector, or a JSONPath if it starts with `$`. */
  rows?: string;
  /** A row is the match and the siblings after it, up to the next match. */
  run?: boolean;
  /** Where the page has the JSON that `rows` is a path in. */
  embedded?: Embedded;
  fields?: Record<string, Field>;
}

/** A test of one of the row's fields or locals. Texts are compared with white space collapsed. */
export interface Condition {
  field: string;
  is: 'equal' | 'different' | 'containing' | 'at_least' | 'at_most' | 'filled';
  value?: Template;
  ignoreCase?: boolean;
  /** It tells the record that was asked for from a near match. If only those come, the input is refused. */
  isSought?: boolean;
}

interface RowsStep {
  /** The result's fields. A row in which none of them is found is no row. */
  fields: Record<string, Field>;
  /** Values for `where`, `distinct` and `each` that stay out of the result. */
  locals?: Record<string, Field>;
  where?: Condition[];
  /** A field or local that identifies a record: one that an earlier page had is dropped. */
  distinct?: string;
  /** The total that the first page states. If it is there, the rows read (before `where`) must be as many. */
  total?: Field;
  /** The site's own "nothing here". A first page that has it gives no rows, whatever else it shows. */
  empty?: Field;
}

/** Adds the rows of every page of the step before. */
export interface MapStep extends RowsStep {
  op: 'map';
  /** What the last `[*]` or `.*` ranges over must exist. */
  path: string;
  embedded?: Embedded;
  /** Sorts each page's rows by a field, digits by their value. Without `by`, `descending` reverses them. */
  order?: { by?: string; descending?: boolean };
}

export interface SelectStep extends RowsStep {
  op: 'select';
  /** Without it the whole page is one record. */
  rows?: string;
  /** A row is the match and the siblings after it, up to the next match. */
  run?: boolean;
  /** What a visitor does not see. It is taken out of the page before anything is read. */
  hidden?: string;
  /** Each line that a `<br>` or a line's end in `<pre>` sets off is read as an `li`. */
  lines?: boolean;
}

/** A number in `{{loop.<var>}}`. Without `until`, a page with no rows or the same rows again ends the list. */
export interface CounterPaging {
  var: string;
  start: number;
  step?: number;
  /** Such as `$.meta.hasNextPage == false`, `$.page >= $.pages` or `$.items.length < 20`; true on the last page. */
  until?: string;
  /** The statuses by which the site refuses a page past the end. */
  pastEnd?: number[];
}

/** A value from the page before in `{{loop.<var>}}`. A parameter that is only this is left out while there is none. */
export interface CursorPaging {
  var: string;
  cursor: Field;
  start?: Template;
  until?: string;
}

/** Where controls have the number of the page that they lead to. With neither `parameter` nor `path`, in their caption. */
export interface Numbering {
  /** A parameter of the control's address, or a field of its form. */
  parameter?: string;
  /** A pattern for the end of the address's path, whose group is the number. */
  path?: string;
  /** The first page's number. */
  start: number;
  /** It counts rows, so the least one above a page's own is the next. */
  isOffset?: boolean;
}

/** What holds for any paging by a page's own controls. */
export interface ControlPaging {
  /** Of the controls that are found, the one with the next number is used. */
  numbered?: Numbering;
  /** A control promises rows: a page without any is asked for again, and is then an error. False: the site links past its end. */
  promises?: boolean;
  /** With `promises`: what the site shows where it has no rows. A page that has it ends the list. */
  ending?: Field;
}

/** The next page's address. With `header: "link"`, that of `rel="next"`. */
export interface LinkPaging extends ControlPaging {
  next: Field;
}

/** Sends the form of a control as a browser would, for as long as the control is there and enabled. */
export interface FormPaging extends ControlPaging {
  submit: Reader;
  /** The form's selector, when the control is not inside it. */
  form?: string;
  /** Form values that the page's script would set, read from the control. */
  set?: Record<string, Field>;
}

export type Paging = CounterPaging | CursorPaging | LinkPaging | FormPaging;

/** A name may repeat, so a value may be a list. */
export type Parameters = Record<string, Template | Template[]>;

export interface Write {
  /** A form on the page before. Its fields are sent as they are then, but for those that the step gives itself. */
  form?: string;
  /** For previews: the form's other fields when the tool was built, with null for a value that varies or is secret. */
  seen?: Record<string, string | null>;
  /** Fields of the form that are not sent. */
  omit?: string[];
  /** The browser's steps before make the request, which is held back and sent only if it is what this step describes. */
  fromPage?: boolean;
  /** With `fromPage`: requests that the page may send because they only read, such as `POST /api/lookup`. */
  reads?: string[];
  /** With `fromPage`: the earlier steps of the form, named as `reads` are. Each passes once. */
  steps?: string[];
  /** The inputs that replace a value of the record, and where that value is found before the change. */
  edits?: Record<string, PresentValue>;
  /** The inputs that are files. Each is a multipart `field` that holds the file's name, or else the whole body. */
  uploads?: { input: string; field?: string }[];
  /** The result's `id` and `url` are the record's, or else null. */
  namesRecord?: boolean;
}

/** One of: a field of the write's form, the control of a browser action, or the `value` that a step reads on a page. */
export interface PresentValue {
  field?: string;
  action?: number;
  read?: MapStep | SelectStep;
  /** How the input is written there, if not as it is. */
  as?: Template;
}

/** Marks a recipe's last step, whose answer is a file. It says what the example was like, to tell a file from a page. */
export interface Download {
  /** What the page calls the file, for where the answer does not. */
  name?: Template;
  mediaType?: string;
  /** It is HTML or text under another name, as some exports for spreadsheets are. */
  isDisguised?: boolean;
  /** What the site's sign-in page has, besides a password field. */
  signIn?: Field;
  /** The SHA-256 of what the site gives for any file that it lacks. */
  placeholder?: string;
}

/** Finds the one link of the page before, as `{{vars.<as>.url}}` and `{{vars.<as>.name}}`. None is `not_found`. */
export interface LinkStep {
  op: 'link';
  as: string;
  css: string;
  /** The link's whole text. */
  caption?: Template;
  /** Each is a parameter's value in its address, or whole segments of its path. */
  address?: Template[];
  /** The whole text of a cell in its row. */
  row?: Template;
}

export interface HttpStep {
  op: 'http';
  method?: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  url: Template;
  query?: Parameters;
  headers?: Record<string, Template>;
  /** A string that is one placeholder takes the value's own type. */
  json?: Json;
  form?: Parameters;
  multipart?: Parameters;
  /** The encoding of `query` and `form`, when it is not UTF-8. */
  charset?: string;
  /** How a space is written in the query, when it is not `+`. */
  spaces?: '%20';
  /** Read from each page into `{{vars.*}}`. A value that the first page lacks is an error, unless it is in `optional`. */
  save?: Record<string, Field>;
  optional?: string[];
  /** The step gives no pages when this is empty. */
  when?: Template;
  paginate?: Paging;
  /** Marks the step of a write tool that changes the site, and each earlier step of its form. */
  write?: Write;
  download?: Download;
}

/** Turns a label that the user knows into the site's value, in `{{vars.<as>}}`. An unknown label is `invalid_input`. */
export interface LookupStep {
  op: 'lookup';
  input: string;
  as: string;
  choices: Record<string, string>;
  /** Steps that give `{label, value}` rows; they run only for a label that `choices` lacks. */
  refresh?: Step[];
  /** The values change over time, so what `refresh` gives is not remembered. */
  fresh?: boolean;
  /**
   * The choices are the hits of a search for the input, and without one the call is `not_found`. The hit that is meant
   * has the input as its label, has it as whole words at the start of its label, at the end or anywhere, or is the only
   * one. Several are `invalid_input`.
   */
  search?: 'equal' | 'start' | 'end' | 'word' | 'only';
}

/** Runs `steps` for each row, with `{{row.*}}`, and adds the fields of the one record that they give. */
export interface EachStep {
  op: 'each';
  steps: Step[];
  concurrency?: number;
  /** More rows than this are `invalid_input`, and none is opened. */
  most?: number;
  /** For every field that it adds, the local that has it from the list. A row is opened only if one is empty or cut short. */
  listed?: Record<string, string>;
}

/** How to read any one page of a list. */
export interface ListPages {
  /** The variable with the page's number, which is `start` for the first and grows by `step`. */
  as: string;
  start: number;
  step: number;
  /** The rows of a full page. */
  size: number;
  steps: Step[];
}

/** Holds for every page of the step before, or fails the run. */
export interface ExpectStep {
  op: 'expect';
  present?: Field;
  absent?: Field;
  /** No redirect led to another path. */
  samePath?: boolean;
  /** A list that ends with its first page shows none of the usual signs of another. */
  complete?: boolean;
  /** With `complete`: the controls and members of lists that ended. Any other that is made like a pager is a sign. */
  usual?: string[];
  /** With `usual`: on a page of at least so many rows, so is any other button below the rows, and any other member. */
  longest?: number;
  /** An export was proved whole up to so many rows. A longer one must not end at a number where sites cut them. */
  provedRows?: number;
  /** With `provedRows` alone, after the rows are read: the list must end where a longer export does. */
  pages?: ListPages;
  otherwise?: 'recipe_failed' | 'signed_out' | 'not_found' | 'invalid_input' | 'site_unavailable';
  /** What was expected, for the error. */
  what?: string;
}

/** Ways to find one element, best first: CSS, or `aria/Name[role="x"]`, `text/`, `xpath/`, `pierce/`. A list crosses shadow roots, and by `frame/` frames. */
export type Target = (Template | Template[])[];

export interface GotoStep {
  op: 'goto';
  url: Template;
  query?: Parameters;
  charset?: string;
}

/** With `when`, the action is skipped if that gives no text, as for an input that is left out. */
export type ActionStep = Action & { when?: Template };

type Action =
  | GotoStep
  /** An `optional` one is left out if the page has no such control, as with a banner that only some visits get. */
  | { op: 'click'; target: Target; optional?: boolean; double?: boolean; download?: Download }
  /** A checkbox is filled with `true` or `false`. */
  | { op: 'fill'; target: Target; value: Template }
  /** Picks the option with this label or else this value, or `invalid_input`. Of a multiple select or a checkbox's group, one a line. */
  | { op: 'choose'; target: Target; value: Template }
  | { op: 'press'; key: string; download?: Download }
  /** To the target, or to the end of the page. */
  | { op: 'scroll'; target?: Target }
  /** For the target, which with `gone` is to be shown no more, or until the page has been still for longer than usual. */
  | { op: 'wait'; target?: Target; gone?: boolean };

/** Gives what the browser shows as the pages for the next step. */
export interface ReadStep {
  op: 'read';
  /** Gives the latest response whose path fits this pattern, instead of the page. */
  response?: string;
  paginate?: ViewPaging;
}

/** Clicks `next` while it is there and enabled, or scrolls while that loads more. */
export interface ViewPaging extends ControlPaging {
  next?: Reader;
  scroll?: boolean;
  /** Only the last view is read. */
  grows?: boolean;
  /** With `scroll`: the page keeps only the rows in view, so views are read part of a screen apart, and joined. */
  windowed?: boolean;
}

export type Step =
  HttpStep | MapStep | SelectStep | LookupStep | LinkStep | EachStep | ExpectStep | ActionStep | ReadStep;

export interface Recipe {
  strategy: Strategy;
  steps: Step[];
}

export type Authority = 'read' | 'write';

/** What one field's values were like. */
export interface FieldChecks {
  /** The examples had values for it. */
  filled?: boolean;
  /** Every row had this, and the recipe asks the site for it. */
  always?: string;
  /** Outlines of its texts, such as `a-9` for `FF-5200`. */
  shapes?: string[];
  /** The unit of its numbers, as far as their size and their decimals show it. */
  numbers?: { areWhole: boolean; low: number; typical: number };
  /** Digests of its words, kept where a field is found by position. */
  words?: string;
}

/** How one input was seen to matter. */
export interface InputChecks {
  /** Every row had the input in this field. */
  agrees?: { field: string; is: 'equal' | 'containing' };
  /** Inputs that differ in this one alone, with digests of some rows of each. The first two gave different rows. */
  contrast?: { cases: { input: JsonObject; rows: string }[]; size: number };
}

/** What good results were like. A result that is unlike them stands only if the examples still are. */
export interface Checks {
  fields?: Record<string, FieldChecks>;
  inputs?: Record<string, InputChecks>;
  /** The rows of a full page, and inputs that had more. */
  page?: { size: number; longer: JsonObject[] };
  /** Digests of what the site said where it had no rows. */
  empty?: string;
  /** The list's documents had their closing tags. */
  closesPages?: boolean;
  /** The site keeps the search in the login's session: a request that lacked the input still got its rows. */
  keepsSearch?: boolean;
  /** The site turns away requests that come too quickly: by status 429, and by the pages of which these are digests. */
  tooQuickly?: string[];
}

/** What a user has said of one input's result. A row may name only some of the fields. */
export interface Correction {
  input: JsonObject;
  /** Rows that it must give. */
  rows?: Row[];
  /** Rows that it must not give. One with a wrong value is here as it came, and in `rows` as it should be. */
  notRows?: Row[];
}

/** One way out of an `ambiguous` call. */
export interface Reading {
  field: string;
  value: Json;
  /** Makes the tool read the field this way. */
  correction: Correction;
}

/** One version of a tool: all that is needed to call it. */
export interface ToolDefinition {
  title: string;
  summary: string;
  authority: Authority;
  /** The write destroys something. */
  isDestructive?: boolean;
  /** The site changes the records that a call opens, as it marks a mail as read. */
  marksRecords?: boolean;
  /** The site's page sends the inputs in a form by POST, which is known to only read. */
  postsSearch?: boolean;
  /** The origin that `{{site}}` stands for. */
  site: string;
  /** Where requests may go; includes `site`. */
  origins: string[];
  /** Third parties that leave requests open and bring no rows, so that a browser does not wait for them. */
  unawaited?: string[];
  inputSchema: JsonObject;
  /** An array of objects for a list, an object for a single record. */
  outputSchema: JsonObject;
  recipe: Recipe;
  /** A `browser_script` that answers when the recipe fails. */
  fallback?: Recipe;
  /** Inputs that had rows when the tool was built. They are the canaries for an empty answer. */
  examples: JsonObject[];
  checks?: Checks;
  /** What users have taught it, oldest first. A later version is held to each while the site shows its rows. */
  corrections?: Correction[];
}

/** A tool as it is exported and imported. */
export interface ToolFile {
  format: 1;
  droplet: string;
  name: string;
  tool: ToolDefinition;
}
