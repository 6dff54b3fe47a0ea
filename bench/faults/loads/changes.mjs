import { deepStrictEqual } from 'node:assert';
import { itemsTool } from '../tools.mjs';

/** Makes an app, and then takes its access away. What one API has confirmed must hold at once on the other, and last. */
export async function changes({ apis, site }) {
  const tool = await apis[0].import(itemsTool(site.origin, 'switched'));
  const expectStatus = (api, { key }, status) => api.run(tool, {}, { key, expect: [status] });
  const switchMcp = (api, mcp) => api('PATCH', '/v1/settings', { mcp });
  const switchDroplet = (api, enabled) => api('PATCH', '/v1/droplets/switched', { enabled });
  /** A change that got no answer may or may not have been made, and leaves `grants` undefined. */
  const apps = [];
  let confirmedMcp;

  async function setMcp(api, mcp) {
    confirmedMcp = undefined;
    await switchMcp(api, mcp);
    confirmedMcp = mcp;
  }

  async function revoke(api, app) {
    app.grants = undefined;
    await api('PATCH', `/v1/clients/${app.id}`, { grants: [] });
    app.grants = [];
  }

  const closings = [
    [(api, app) => revoke(api, app), 403],
    [(api) => setMcp(api, false), 403],
    [(api) => switchDroplet(api, false), 404],
  ];

  return {
    name: 'changes',
    pauseMs: 500,
    async step(api, count, otherApi) {
      await setMcp(api, true);
      await switchDroplet(api, true);
      const grants = ['droplets'];
      const { id, key } = (await api('POST', '/v1/clients', { name: `App ${count}`, grants })).body;
      const app = { id, key, grants };
      apps.push(app);
      await expectStatus(otherApi, app, 200);
      const [close, refusal] = closings[count % closings.length];
      await close(api, app);
      await expectStatus(otherApi, app, refusal);
    },
    async verify() {
      if (confirmedMcp !== undefined) deepStrictEqual((await apis[0]('GET', '/v1/settings')).body.mcp, confirmedMcp);
      await setMcp(apis[0], true);
      await switchDroplet(apis[0], true);
      for (const app of apps.splice(0).filter(({ grants }) => grants)) {
        deepStrictEqual((await apis[0]('GET', `/v1/clients/${app.id}`)).body.grants, app.grants);
        for (const api of apis) await expectStatus(api, app, app.grants.length > 0 ? 200 : 403);
      }
    },
  };
}
