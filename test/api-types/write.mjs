// `npm run generate:api-types`.
import { writeFileSync } from 'node:fs';
import { document } from './document.mjs';
import { generatedFiles } from './generate.mjs';

for (const [path, text] of Object.entries(await generatedFiles(document))) writeFileSync(path, text);
