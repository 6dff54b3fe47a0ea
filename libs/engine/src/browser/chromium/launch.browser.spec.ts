import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { expectFailure, script, startEngine, startSite } from '../../runtime/testing/site.js';
import { findChromium } from './launch.js';

test('a running browser is used over DevTools, behind the same guard, and left running', async () => {
  const reserved = await startSite({});
  reserved.close();
  const args = [`--remote-debugging-port=${new URL(reserved.origin).port}`];
  const browser = await chromium.launch({ executablePath: findChromium(chromium.executablePath()), args });
  onTestFinished(() => browser.close());

  const site = await startSite({ '/': () => '<h1>Shop</h1>' });
  const engine = startEngine({ browserUrl: reserved.origin });
  const recipe = script({ op: 'goto', url: '{{site}}/' }, { op: 'read' }, { op: 'select', fields: { title: 'h1' } });
  const options = { ...site.access, input: {} };
  expect((await engine.run(recipe, options)).rows).toEqual([{ title: 'Shop' }]);
  await expectFailure(engine.run(recipe, { ...options, network: { privateOrigins: [] } }), 'forbidden');
  await engine.close();
  expect(browser.isConnected()).toBe(true);
});
