import { expect, test } from 'vitest';
import { sharedEngine, startSite } from '../../runtime/testing/site.js';
import { meets } from './conditions.js';

const PAGE = `<input id=text><textarea id=area></textarea><input id=date type=date><select id=choice></select>
  <label><input type=checkbox> Other: <input id=ticked></label>
  <div><template shadowrootmode=open><button id=shadowed><b>Go</b></button></template></div>
  <iframe srcdoc="<button id=framed>Go</button>"></iframe>
  <div inert><button id=inert>Go</button></div>
  <div style="position:relative"><button id=covered>Go</button><div style="position:absolute;inset:0"></div></div>
  <button id=far style="margin-top:3000px">Go</button>`;

test('only the usual controls are taken by the short way, also where a page forbids scripts', async () => {
  const site = await startSite({
    '/': (_, response) => {
      response
        .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': "script-src 'none'" })
        .end(PAGE);
    },
  });
  await sharedEngine().withTab(site.access, async ({ page }) => {
    await page.goto(site.origin);
    const meeting = async (condition: Parameters<typeof meets>[1], ids: string) => {
      const met = [];
      for (const id of ids.split(' ')) if (await meets(page.locator(`#${id}`), condition)) met.push(id);
      return met.join(' ');
    };
    expect(await meeting('isTextField', 'text area date choice ticked far missing')).toBe('text area');
    expect(await meeting('isInPlainSight', 'text shadowed inert covered far missing')).toBe('text shadowed far');
    const framed = page.frameLocator('iframe').locator('#framed');
    expect([await framed.count(), await meets(framed, 'isInPlainSight')]).toEqual([1, false]);
  });
});
