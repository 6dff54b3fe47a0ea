// `npm test`: sets up, obtains the programs that tests run, and passes its arguments to vitest.
import { setUp } from './setup/index.mjs';
import { run } from './setup/run.mjs';

await setUp();
const { obtainTestPrograms } = await import('../dist/apps/cli/src/programs/for-tests.js');
const programs = await obtainTestPrograms(process.env).catch((error) => {
  console.error(error.message);
  process.exit(1);
});
const vitest = ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)];
process.exitCode = await run(process.execPath, vitest, { env: { ...process.env, ...programs }, stdio: 'inherit' });
