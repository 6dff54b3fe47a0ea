import { ERROR_CODES } from '../../dist/apps/api/src/http/error-codes.js';
import { remedyOf } from '../../dist/libs/services/src/remedies.js';
import { fieldsOf } from './api.mjs';
import { code, table } from './markdown.mjs';

export default {
  fields: fieldsOf('Problem', ['code']),
  codes: table(
    ['Code', 'Status', 'Meaning', 'Usual remedy'],
    Object.entries(ERROR_CODES).map(([name, { status, meaning }]) => [
      code(name),
      status,
      meaning,
      code(remedyOf({ code: name }).action),
    ]),
  ),
  remedies: fieldsOf('RemedyDto'),
};
