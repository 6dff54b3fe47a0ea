import { z } from 'zod';
import { expression, flag, name, template, variable } from './basics.js';
import { field } from './reader.js';

const downloadMembers = z
  .strictObject({
    name: template.optional().describe('What the page calls the file. It is used if the answer gives no name.'),
    mediaType: name.optional().describe("The media type of the example's file."),
    isDisguised: flag.describe('The file is HTML or text under another name, as some exports for spreadsheets are.'),
    signIn: field.optional().describe("What the site's sign-in page has, besides a password field."),
    placeholder: name.optional().describe('The SHA-256 of what the site gives for any file that it lacks.'),
  })
  .meta({ id: 'Download', description: 'What the example was like, so that a file can be told from a page.' });
export interface Download extends z.infer<typeof downloadMembers> {}
export const download = downloadMembers.optional().describe("Marks a recipe's last step, whose answer is a file.");

export const linkStep = z
  .strictObject({
    op: z.literal('link'),
    as: variable.describe('The link is saved as `{{vars.<as>.url}}` and `{{vars.<as>.name}}`.'),
    css: expression.describe('Selects the links to choose from.'),
    caption: template.optional().describe("The link's whole text."),
    address: z
      .array(template)
      .max(50)
      .optional()
      .describe("Each is a parameter's value in the link's address, or whole segments of its path."),
    row: template.optional().describe("The whole text of a cell in the link's row."),
  })
  .meta({
    id: 'LinkStep',
    description: 'Finds the one such link on the page before. If there is none, the call is `not_found`.',
  });
export interface LinkStep extends z.infer<typeof linkStep> {}
