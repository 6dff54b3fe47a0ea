import { ERROR_CODES } from '../../dist/apps/api/src/http/error-codes.js';
import { nextRequest } from '../../dist/apps/api/src/http/next-step.js';
import { remedyOf } from '../../dist/libs/services/src/remedies.js';
import { fieldsOf } from './api.mjs';
import { code, table } from './markdown.mjs';

export default {
  fields: fieldsOf('Problem', ['code']),
  codes: table(
    ['Code', 'Status', 'Meaning', 'Usual next step'],
    Object.entries(ERROR_CODES).map(([name, { status, meaning }]) => [
      code(name),
      status,
      meaning,
      nextRequest(remedyOf({ code: name })),
    ]),
  ),
  remedies: fieldsOf('RemedyDto'),
};
