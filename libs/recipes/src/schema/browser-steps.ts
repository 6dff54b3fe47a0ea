import { z } from 'zod';
import { expression, flag, name, parameters, template } from './basics.js';
import { download } from './download.js';
import { viewPaging } from './paging.js';

const target = z
  .array(z.union([template, z.array(template).min(1)]))
  .min(1)
  .max(50)
  .meta({
    id: 'Target',
    description:
      'Ways to find one element, best first: CSS, `aria/Name[role="x"]`, `text/…`, `xpath/…` or `pierce/…`. A nested list crosses shadow roots, and enters frames by `frame/…`.',
  });
export type Target = z.infer<typeof target>;

const when = template
  .optional()
  .describe('The action is skipped if this gives no text, as for an input that is left out.');

const gotoStep = z
  .strictObject({
    op: z.literal('goto'),
    url: template.describe("The page's address."),
    query: parameters.optional().describe('These are added to the address.'),
    charset: name.optional().describe('The encoding of `query`, when it is not UTF-8.'),
    when,
  })
  .meta({ id: 'GotoStep', description: 'Opens a page in the browser.' });
export interface GotoStep extends z.infer<typeof gotoStep> {}

export const actionSteps = [
  gotoStep,
  z
    .strictObject({
      op: z.literal('click'),
      target: target.describe('The element to click.'),
      optional: flag.describe(
        'The click is left out if the element does not come, as with a banner that only some visits get.',
      ),
      double: flag.describe('Makes it a double click.'),
      download,
      when,
    })
    .meta({ id: 'ClickStep', description: 'Clicks an element.' }),
  z
    .strictObject({
      op: z.literal('fill'),
      target: target.describe('The control to fill.'),
      value: template.describe('The text to type, or `true` or `false` for a checkbox.'),
      when,
    })
    .meta({ id: 'FillStep', description: 'Types into a control, or sets a checkbox.' }),
  z
    .strictObject({
      op: z.literal('choose'),
      target: target.describe('The control to choose in.'),
      value: template.describe(
        "The option's label, or else its value. For a multiple select or a group of checkboxes, each line names one.",
      ),
      when,
    })
    .meta({
      id: 'ChooseStep',
      description: 'Picks an option. If there is no such option, the call is `invalid_input`.',
    }),
  z
    .strictObject({ op: z.literal('press'), key: name.describe("The key's name, such as `Enter`."), download, when })
    .meta({ id: 'PressStep', description: 'Presses a key.' }),
  z
    .strictObject({ op: z.literal('scroll'), target: target.optional().describe('The element to scroll to.'), when })
    .meta({ id: 'ScrollStep', description: 'Scrolls to an element, or to the end of the page.' }),
  z
    .strictObject({
      op: z.literal('wait'),
      target: target.optional().describe('The element to wait for.'),
      gone: flag.describe('Waits until the element is shown no more.'),
      when,
    })
    .meta({
      id: 'WaitStep',
      description: 'Waits for an element, or until the page has been still for longer than usual.',
    }),
] as const;
export type ActionStep = z.infer<(typeof actionSteps)[number]>;

export const readStep = z
  .strictObject({
    op: z.literal('read'),
    response: expression
      .optional()
      .describe('Gives the latest response whose path fits this pattern, in place of the page.'),
    awaits: expression
      .optional()
      .describe('The request whose path fits this pattern brings the rows, and is not taken for a long poll.'),
    paginate: viewPaging.optional().describe("Gets the list's further rows."),
  })
  .meta({ id: 'ReadStep', description: 'Gives what the browser shows as the pages for the next step.' });
export interface ReadStep extends z.infer<typeof readStep> {}
