// What is generated from the API's OpenAPI document: the client's types, and the check that holds controllers to them.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createClient } from '@hey-api/openapi-ts';

const API = 'apps/api/src';
const HEADER = '// Generated from the OpenAPI document by `npm run generate:api-types`. Do not edit.';

/** The text of each file, by its path. */
export async function generatedFiles(document) {
  const types = await clientTypes(document);
  return { 'libs/client/src/types/api.gen.ts': types, [`${API}/answers.gen.ts`]: answerChecks(types) };
}

async function clientTypes(document) {
  const folder = mkdtempSync(join(tmpdir(), 'tooldrop-api-types-'));
  try {
    await createClient({
      input: JSON.parse(JSON.stringify(document), forTypeScript),
      output: { path: folder, header: HEADER },
      parser: { transforms: { readWrite: false } },
      plugins: [{ name: '@hey-api/typescript', case: 'PascalCase' }],
      logs: { level: 'silent', file: false },
    });
    return readFileSync(join(folder, 'types.gen.ts'), 'utf8');
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Any member is `Json` and not `unknown`, and the error that every route shares is not repeated for each. */
function forTypeScript(key, value) {
  if (key === 'additionalProperties' && value === true) return { $ref: '#/components/schemas/Json' };
  if (key === 'responses') delete value.default;
  return value;
}

/** Nest names an operation after its controller and method, and the generator names its types after the operation. */
function answerChecks(types) {
  const imports = [];
  const checks = [];
  for (const file of readdirSync(API, { recursive: true })
    .filter((file) => file.endsWith('.controller.ts'))
    .sort()) {
    for (const [, controller] of readFileSync(join(API, file), 'utf8').matchAll(/^export class (\w+Controller) \{/gm)) {
      const answers = [...types.matchAll(new RegExp(`^export type (${controller}(\\w)(\\w*)Response) =`, 'gm'))];
      if (answers.length > 0) imports.push(`import type { ${controller} } from './${file.replace(/ts$/, 'js')}';`);
      for (const [, answer, initial, rest] of answers) {
        checks.push(`  Fits<AnswerOf<${controller}['${initial.toLowerCase()}${rest}']>, Api.${answer}>,`);
      }
    }
  }
  return `${HEADER}
// An error here means that a route's method returns what its decorators do not describe.
import type * as Api from '#client/api';
import type { AnswerOf, Fits } from './http/answer-types.js';
${imports.join('\n')}

export type Answers = [
${checks.join('\n')}
];
`;
}
