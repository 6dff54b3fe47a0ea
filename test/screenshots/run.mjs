// `npm run screenshots [FOLDER]`: every page of the dashboard, light, dark and narrow, on a stack of its own.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Client } from '#client';
import { startDemoShop } from '#demo-shop';
import { Stack } from '../../dist/apps/cli/src/stack/stack.js';
import { temporaryEnvironment } from '../../dist/apps/cli/src/stack/temporary.js';
import { openCamera } from './camera.mjs';
import { whenSeeded, whenSpoiled, WHILE_EMPTY } from './scenes.mjs';
import { seed, spoil } from './seed.mjs';

const folder = resolve(process.argv[2] ?? 'dist/screenshots');
mkdirSync(folder, { recursive: true });
const home = mkdtempSync(join(tmpdir(), 'tooldrop-screenshots-'));
const shop = await startDemoShop();
let stack, camera;
try {
  const env = { ...(await temporaryEnvironment(process.env, home)), TOOLDROP_MODEL: 'none' };
  stack = await Stack.start({ env, report: console.error, isTemporary: true });
  const api = new Client({ url: stack.url, key: stack.key });
  camera = await openCamera(api, folder);
  await camera.shoot(WHILE_EMPTY);
  const made = await seed({ api, shop, databaseUrl: stack.env.TOOLDROP_DATABASE_URL });
  await camera.shoot(whenSeeded(made));
  await spoil({ api, shop }, made);
  await camera.shoot(whenSpoiled(made));
  console.log(`The screenshots are in ${folder}.`);
} finally {
  await camera?.close();
  await Promise.all([stack?.stop(), shop.close()]);
  rmSync(home, { recursive: true, force: true });
}
