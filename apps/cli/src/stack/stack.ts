import { rmSync, writeFileSync } from 'node:fs';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../failure.js';
import { chromiumProgram } from '../programs/chromium.js';
import { obtainProgram } from '../programs/obtain.js';
import type { ProgramContext } from '../programs/program.js';
import { homeOf, listenAddressOf, localUrlOf, packageFolder, type Environment } from '../settings.js';
import { Home } from './home.js';
import { Part, type PartName, type PartPlan } from './part.js';
import { answersOk, checkApiPort, freePort, LOOPBACK } from './ports.js';
import { preparePostgres } from './postgres.js';
import { type LocalService, type ServiceContext, type ServicePlan, startService } from './service.js';
import { checkTemporalSettings, prepareTemporal } from './temporal.js';
import { serveTemporalView, USUAL_VIEW_PORT } from './temporal-view.js';

export interface StackOptions extends ProgramContext {
  /** A short-lived stack leaves the usual helper ports to one that is meant to last. */
  isTemporary?: boolean;
  /** Adds a second API, on a free port, and a second worker: for tests of what several machines would do. */
  isFleet?: boolean;
  /** Holds `api/src/main.js` and `worker/src/main.js`, if not the build's folder. */
  appsFolder?: string;
  /** For the Node that runs each of the two. */
  nodeFlags?: string[];
}

const READY_LIMIT_MS = 120_000;
const GRACE_MS = 6000;
const DEFAULT_SHUTDOWN_SECONDS = 20;
/** glibc raises both limits to the largest block that was ever freed, and then keeps tens of megabytes for nothing. */
const ALLOCATOR = { MALLOC_MMAP_THRESHOLD_: '262144', MALLOC_TRIM_THRESHOLD_: '1048576' };
const STOP_ORDER: PartName[][] = [
  ['api', 'worker', 'api-2', 'worker-2'],
  ['temporal', 'postgres'],
];

/** The API, the worker, and a local copy of each service that no setting points to. */
export class Stack {
  readonly home: Home;
  readonly url: string;
  /** Of every API. */
  readonly urls: string[];
  readonly parts = new Map<PartName, Part>();
  /** What the API and the worker are started with. */
  readonly env: Environment;
  temporalUiUrl?: string;
  private temporalView?: Server;
  private releaseHome?: () => void;

  private constructor(private readonly options: StackOptions) {
    this.home = new Home(homeOf(options.env));
    this.url = localUrlOf(options.env);
    this.urls = [this.url];
    this.env = { ...options.env, TOOLDROP_HOME: this.home.path };
  }

  /** Resolves once builds and calls can be served. If it fails, nothing is left running. */
  static async start(options: StackOptions): Promise<Stack> {
    const stack = new Stack(options);
    try {
      await stack.start();
      return stack;
    } catch (error) {
      await stack.stop();
      throw error;
    }
  }

  get key(): string {
    return this.env.TOOLDROP_API_KEY!;
  }

  async waitUntilReady(): Promise<void> {
    const deadline = Date.now() + READY_LIMIT_MS;
    while ((await Promise.all(this.urls.map((url) => answersOk(`${url}/readyz`)))).includes(false)) {
      const ended = [...this.parts.values()].find((part) => !part.isRunning);
      if (ended) throw ended.failure('ended while starting');
      if (Date.now() > deadline) {
        throw new Failure(`toolDrop was not ready after ${READY_LIMIT_MS / 1000} seconds. See ${this.home.logs}.`);
      }
      await sleep(100, undefined, { signal: this.options.signal });
    }
  }

  async stop(): Promise<void> {
    this.temporalView?.close().closeAllConnections();
    for (const names of STOP_ORDER) await Promise.all(names.map(async (name) => this.parts.get(name)?.stop()));
    if (!this.releaseHome) return;
    rmSync(this.home.urlFile, { force: true });
    this.releaseHome();
    this.releaseHome = undefined;
  }

  private async start(): Promise<void> {
    const { home, env } = this;
    this.releaseHome = home.claim();
    if ((await home.endLeftovers()) > 0) this.options.report('Stopped what an earlier run left behind.');
    const { host, port } = listenAddressOf(env);
    await checkApiPort(host, port);
    checkTemporalSettings(env);
    Object.assign(env, { TOOLDROP_HOST: host, TOOLDROP_PORT: String(port) });
    env.TOOLDROP_API_KEY ||= home.key('operator');
    if (!env.TOOLDROP_VAULT_KEY && !env.TOOLDROP_VAULT_KEY_FILE) {
      // By its file, so that a rotation reaches the running parts.
      home.key('vault');
      env.TOOLDROP_VAULT_KEY_FILE = home.keyFile('vault');
    }

    await this.startServices();
    const plans = [nodePlan('worker', env, this.options), nodePlan('api', env, this.options)];
    if (this.options.isFleet) {
      const second = { ...env, TOOLDROP_PORT: String(await freePort()), TOOLDROP_WORKER_PORT: '' };
      this.urls.push(localUrlOf(second));
      plans.push(nodePlan('worker-2', second, this.options), nodePlan('api-2', second, this.options));
    }
    await allOf(plans.map((plan) => this.run(plan)));
    await this.waitUntilReady();
    writeFileSync(home.urlFile, this.url);
  }

  private async startServices(): Promise<void> {
    const { env } = this;
    const context: ServiceContext = { ...this.options, home: this.home };
    const postgres = async (): Promise<void> => {
      env.TOOLDROP_DATABASE_URL ||= (await this.runService(await preparePostgres(context))).address;
    };
    const temporal = async (): Promise<void> => {
      if (env.TOOLDROP_TEMPORAL_ADDRESS) return;
      const { address, uiUrl } = await this.runService(await prepareTemporal(context));
      env.TOOLDROP_TEMPORAL_ADDRESS = address;
      this.temporalUiUrl = await this.showTemporal(uiUrl!);
      env.TOOLDROP_TEMPORAL_UI_URL ||= this.temporalUiUrl;
    };
    const browser = async (): Promise<void> => {
      if (!env.TOOLDROP_BROWSER_URL) env.TOOLDROP_CHROMIUM = await obtainProgram(chromiumProgram(), context);
    };
    await allOf([postgres(), temporal(), browser()]);
  }

  private async showTemporal(uiUrl: string): Promise<string> {
    const serve = (port: number): Promise<Server> => serveTemporalView(uiUrl, LOOPBACK, port);
    this.temporalView = await serve(this.options.isTemporary ? 0 : USUAL_VIEW_PORT).catch(() => serve(0));
    return `http://${LOOPBACK}:${(this.temporalView.address() as AddressInfo).port}`;
  }

  private runService(service: LocalService): Promise<ServicePlan> {
    return startService(service, (plan) => this.run(plan), !this.options.isTemporary);
  }

  private run(plan: PartPlan): Promise<void> {
    const part = new Part(plan, this.home);
    this.parts.set(plan.name, part);
    return part.start(this.options.signal);
  }
}

function nodePlan(
  name: Exclude<PartName, 'temporal' | 'postgres'>,
  settings: Environment,
  { appsFolder = join(packageFolder, 'dist/apps'), nodeFlags = [] }: StackOptions,
): PartPlan {
  const env = { ...ALLOCATOR, ...settings };
  const isApi = name.startsWith('api');
  const args = [...nodeFlags, join(appsFolder, isApi ? 'api' : 'worker', 'src/main.js')];
  const isReady = (): Promise<boolean> | boolean => !isApi || answersOk(`${localUrlOf(env)}/healthz`);
  const graceMs = GRACE_MS + (isApi ? finishingSecondsOf(env) * 1000 : 0);
  return { name, command: process.execPath, args, env, isNode: true, stopSignal: 'SIGTERM', graceMs, isReady };
}

/** How long the settings let an API go on with its calls. It refuses to start with one that is no number. */
function finishingSecondsOf(env: Environment): number {
  return (
    Number(env.TOOLDROP_DRAIN_SECONDS || 0) + Number(env.TOOLDROP_SHUTDOWN_SECONDS || DEFAULT_SHUTDOWN_SECONDS) || 0
  );
}

/** All run to their end: none may start a process after the stop, and the user hears of all that is wrong. */
async function allOf(starts: Promise<void>[]): Promise<void> {
  const outcomes = await Promise.allSettled(starts);
  const errors = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason as Error] : []));
  const unexpected = errors.find((error) => !(error instanceof Failure));
  if (errors.length > 0) throw unexpected ?? new Failure(errors.map((error) => error.message).join('\n\n'));
}
