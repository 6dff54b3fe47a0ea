import { path, Routes } from '../connection.js';
import type {
  About,
  ActionAnswer,
  Dependents,
  Droplet,
  DropletFile,
  DropletRules,
  Installation,
  Job,
  JsonObject,
  Listing,
  Login,
  LoginContents,
  Rotation,
  Site,
  SiteConnection,
  SiteLimits,
  Vault,
} from '../types/index.js';

export class DropletRoutes extends Routes {
  /** The installed ones. */
  list(): Promise<Listing<Droplet>> {
    return this.api.get('/v1/droplets');
  }

  /** The whole Store. */
  search(query?: string): Promise<Listing<Droplet>> {
    return this.api.get('/v1/store', { query });
  }

  get(id: string): Promise<Droplet> {
    return this.api.get(path`/v1/droplets/${id}`);
  }

  /** The operator agrees to a module's `permissions` by sending them back. */
  setEnabled(id: string, enabled: boolean, permissions?: Droplet['permissions']): Promise<Droplet> {
    return this.api.request('PATCH', path`/v1/droplets/${id}`, { enabled, permissions });
  }

  setRules(id: string, rules: Partial<DropletRules>): Promise<Droplet> {
    return this.api.request('PATCH', path`/v1/droplets/${id}`, rules);
  }

  install(installation: Installation): Promise<Droplet> {
    return this.api.post('/v1/droplets', installation);
  }

  uninstall(id: string): Promise<void> {
    return this.api.request('DELETE', path`/v1/droplets/${id}`);
  }

  export(id: string): Promise<DropletFile> {
    return this.api.get(path`/v1/droplets/${id}/export`);
  }

  runAction(id: string, title: string): Promise<ActionAnswer> {
    return this.api.post(path`/v1/droplets/${id}/actions`, { title });
  }
}

export class SiteRoutes extends Routes {
  list(): Promise<Listing<Site>> {
    return this.api.get('/v1/sites');
  }

  get(id: string): Promise<Site> {
    return this.api.get(path`/v1/sites/${id}`);
  }

  setAllowed(id: string, isAllowed: boolean): Promise<Site> {
    return this.api.request('PATCH', path`/v1/sites/${id}`, { isAllowed });
  }

  /** Finds a site by an address, or lists it without allowing it. */
  add(url: string): Promise<Site> {
    return this.api.post('/v1/sites', { url });
  }

  /** What is left out has its default. */
  setLimits(id: string, limits: Partial<SiteLimits>): Promise<Site> {
    return this.api.request('PUT', path`/v1/sites/${id}/limits`, limits);
  }

  /** Starts a test of each of its read tools. */
  test(id: string): Promise<Listing<Job>> {
    return this.api.post(path`/v1/sites/${id}/test`);
  }
}

export class LoginRoutes extends Routes {
  /** Anybody's but an admin's is `personal`. */
  add(login: LoginContents & { url: string; personal?: boolean }): Promise<Login> {
    return this.api.post('/v1/logins', login);
  }

  list(): Promise<Listing<Login>> {
    return this.api.get('/v1/logins');
  }

  /** The sites on which tools act with the caller's own account. */
  connections(): Promise<Listing<SiteConnection>> {
    return this.api.get('/v1/connections');
  }

  get(id: string): Promise<Login> {
    return this.api.get(path`/v1/logins/${id}`);
  }

  replace(id: string, contents: LoginContents): Promise<Login> {
    return this.api.request('PATCH', path`/v1/logins/${id}`, contents);
  }

  /** Ends the pause that a restore began. */
  confirm(id: string): Promise<Login> {
    return this.api.post(path`/v1/logins/${id}/confirm`);
  }

  signIn(id: string): Promise<Job> {
    return this.api.post(path`/v1/logins/${id}/sign-in`);
  }

  dependents(id: string): Promise<Dependents> {
    return this.api.get(path`/v1/logins/${id}/dependents`);
  }

  remove(id: string): Promise<void> {
    return this.api.request('DELETE', path`/v1/logins/${id}`);
  }
}

export class VaultRoutes extends Routes {
  get(): Promise<Vault> {
    return this.api.get('/v1/vault');
  }

  rotate(): Promise<Rotation> {
    return this.api.post('/v1/vault/rotate');
  }
}

export class ServiceRoutes extends Routes {
  health(): Promise<{ status: 'ok' }> {
    return this.api.get('/healthz');
  }

  /** Rejects, with the reason, while builds cannot be served. */
  ready(): Promise<{ status: 'ready' }> {
    return this.api.get('/readyz');
  }

  about(): Promise<About> {
    return this.api.get('/v1/about');
  }

  /** `page` is a file of `docs/`, without `.md`. */
  manual(page: string): Promise<{ markdown: string }> {
    return this.api.get(path`/v1/docs/${page}`);
  }

  recipeSchema(): Promise<JsonObject> {
    return this.api.get('/v1/schemas/recipe');
  }
}
