import { z } from 'zod';
import { expression, flag, template, variable } from './basics.js';
import { field, fields, reader } from './reader.js';

const numbering = z
  .strictObject({
    parameter: expression
      .optional()
      .describe("The number is this parameter of the control's address, or this field of its form."),
    path: expression.optional().describe("The number is the group of this pattern, at the end of the address's path."),
    start: z.int().describe("The first page's number."),
    isOffset: flag.describe(
      "The number counts rows, so the least one above a page's own is the next. Otherwise a gap is an error.",
    ),
  })
  .meta({
    id: 'Numbering',
    description:
      'Where controls have the number of the page that they lead to. With neither `parameter` nor `path`, it is their caption.',
  });
export interface Numbering extends z.infer<typeof numbering> {}

const byControls = {
  numbered: numbering.optional().describe('Of the controls that are found, the one with the next number is used.'),
  promises: flag.describe(
    "A page without rows that a control led to is asked for again, and is then an error. `false` says that the site's controls lead past its end.",
  ),
  ending: field.optional().describe('With `promises`, a page without rows that has this ends the list.'),
};
export interface ControlPaging extends z.infer<z.ZodObject<typeof byControls>> {}

const until = expression
  .optional()
  .describe(
    'A test that is true on the last page, such as `$.meta.hasNextPage == false`, `$.page >= $.pages` or `$.items.length < 20`.',
  );

const counterPaging = z
  .strictObject({
    var: variable.describe('The number is in `{{loop.<var>}}`.'),
    start: z.int().describe("The first page's number."),
    step: z.int().optional().describe('What is added for each page. By default it is 1.'),
    until,
    pastEnd: z
      .array(z.int().min(400).max(499))
      .max(10)
      .optional()
      .describe('The statuses by which the site refuses a page past the end.'),
  })
  .meta({
    id: 'CounterPaging',
    description: 'Counts pages. Without `until`, a page with no rows or with the same rows again ends the list.',
  });
export interface CounterPaging extends z.infer<typeof counterPaging> {}

const cursorPaging = z
  .strictObject({
    var: variable.describe(
      'The cursor is in `{{loop.<var>}}`. A parameter that is only this is left out while there is none.',
    ),
    cursor: field.describe("Where a page has the next page's cursor."),
    start: template.optional().describe("The first page's cursor."),
    until,
  })
  .meta({
    id: 'CursorPaging',
    description: 'Sends a value from the page before. The list ends when there is none, or when `until` holds.',
  });
export interface CursorPaging extends z.infer<typeof cursorPaging> {}

const linkPaging = z
  .strictObject({
    next: field.describe(
      'The next page\'s address. An element gives its `href`, and `{"header": "link"}` gives that of `rel="next"`.',
    ),
    ...byControls,
  })
  .meta({
    id: 'LinkPaging',
    description: 'Follows a link until it is missing, is disabled or leads to no other page.',
  });
export interface LinkPaging extends z.infer<typeof linkPaging> {}

const formPaging = z
  .strictObject({
    submit: reader.describe('Finds the control that leads to the next page.'),
    form: expression.optional().describe("The form's selector, when the control is not inside it."),
    set: fields.optional().describe("Form values that the page's script would set. They are read from the control."),
    ...byControls,
  })
  .meta({
    id: 'FormPaging',
    description: 'Sends the form of a control as a browser would, for as long as the control is there and enabled.',
  });
export interface FormPaging extends z.infer<typeof formPaging> {}

export const paging = z
  .union([counterPaging, cursorPaging, linkPaging, formPaging])
  .meta({ id: 'Paging', description: "How a request gets a list's further pages." });
export type Paging = CounterPaging | CursorPaging | LinkPaging | FormPaging;

export const viewPaging = z
  .strictObject({
    next: reader.optional().describe('This control is clicked for as long as it is there and enabled.'),
    scroll: flag.describe('The page is scrolled for as long as that loads more.'),
    grows: flag.describe('The page keeps its earlier rows, so only the last view is read.'),
    windowed: flag.describe(
      'With `scroll`, the page keeps only the rows in view. Views are then read part of a screen apart, and joined.',
    ),
    ...byControls,
  })
  .meta({ id: 'ViewPaging', description: "How a browser gets a list's further rows." });
export interface ViewPaging extends z.infer<typeof viewPaging> {}
