import type { ChildProcess } from 'node:child_process';
import { parseJson } from '#recipes';
import type { DropletPermissions } from '#sdk';
import type { Droplet, DropletTool, TaskOptions, ToolAnswer } from '../domain/droplet.js';
import type { ModuleSwitch } from '../catalog/droplet.repository.js';
import { fullName } from '../domain/names.js';
import { ServiceError, switchedOff } from '../errors.js';
import type { Surroundings } from './confinement.js';
import { apiProblem, type ModuleFolder, toolsProblem } from './manifest.js';
import { ModuleProcess, type ProcessOwner } from './module-process.js';
import { type DeclaredTool, type LeftOut, NO_OFFER, type Offer, readOffer } from './offer.js';
import { lacking } from './permissions.js';
import { type Task, UNUSABLE_RESULT } from './protocol.js';
import { spawnModule } from './spawn-module.js';

const OUTPUT_LENGTH = 8000;

/** A `stopped` module starts again with its next call, and a `failed` one when it is switched on again. */
export const MODULE_STATUSES = ['off', 'starting', 'running', 'stopped', 'failed'] as const;
export type ModuleStatus = (typeof MODULE_STATUSES)[number];

/** What the operator is shown. */
export interface ModuleState {
  status: ModuleStatus;
  /** Why it offers nothing. */
  problem?: string;
  /** What its manifest asks for. */
  permissions?: DropletPermissions;
  /** Those of them that the operator has not agreed to, in words. */
  asksTo: string[];
  leftOut: LeftOut[];
  lastFault?: { at: Date; detail: string };
  /** The end of what it has printed. */
  output: string;
}

export interface ModuleHost extends Pick<ProcessOwner, 'store'>, Surroundings {
  startLimitMs: number;
  onChange(): void;
  warn(text: string): void;
}

/** One version of a module as a droplet. It has a process only while it is switched on. */
export class HostedModule {
  droplet: Droplet;

  private offer: Offer = NO_OFFER;
  private offerText?: string;
  private current?: ModuleProcess;
  /** With those that finish their last tasks. */
  private readonly processes = new Set<ModuleProcess>();
  private isOn = false;
  private asksTo: string[] = [];
  /** Its switch is on, but it asks for more than was agreed. */
  private isHeldBack = false;
  private hasLoaded = false;
  private lastFault?: ModuleState['lastFault'];
  private output = '';

  constructor(
    readonly manifest: ModuleFolder,
    readonly version: number,
    private readonly host: ModuleHost,
  ) {
    this.droplet = this.dropletOf(NO_OFFER);
  }

  get state(): ModuleState {
    const { status, lastFault, output } = this;
    const fault = status === 'failed' ? `It did not load: ${lastFault?.detail}` : apiProblem(this.manifest);
    const problem = fault ?? (this.isHeldBack ? this.agreementProblem : undefined);
    return {
      status,
      problem,
      permissions: this.manifest.permissions,
      asksTo: this.asksTo,
      leftOut: this.offer.leftOut,
      lastFault,
      output,
    };
  }

  get agreementProblem(): string | undefined {
    if (this.asksTo.length === 0) return undefined;
    return `It runs only once the operator has agreed that it may ${this.asksTo.join('; ')}.`;
  }

  /** Resolves once it has loaded or failed to. */
  get started(): Promise<void> {
    return this.current?.started ?? Promise.resolve();
  }

  private get status(): ModuleStatus {
    if (!this.isOn || !this.current) return 'off';
    if (this.current.end === undefined) return this.current.hasLoaded ? 'running' : 'starting';
    return this.hasLoaded ? 'stopped' : 'failed';
  }

  /** One that is on already is asked for its tools again. */
  follow({ enabled = false, agreed }: Partial<ModuleSwitch> = {}): void {
    this.asksTo = lacking(this.manifest.permissions, agreed);
    this.isHeldBack = enabled && this.asksTo.length > 0;
    if (!enabled || this.isHeldBack) return this.switchOff('it was switched off');
    if (this.isOn || apiProblem(this.manifest)) return this.current?.describe();
    this.isOn = true;
    this.hasLoaded = false;
    this.start();
  }

  switchOff(cause: string): void {
    this.isOn = false;
    for (const each of this.processes) each.stop(cause);
    this.processes.clear();
  }

  retryIfFailed(): void {
    if (this.status === 'failed') this.start();
  }

  private start(): ModuleProcess {
    for (const each of this.processes) if (each.end !== undefined) this.processes.delete(each);
    const spawn = (): ChildProcess => spawnModule(this.manifest, this.host);
    const started: ModuleProcess = new ModuleProcess(spawn, this.host.startLimitMs, {
      store: (request) => this.host.store(request),
      onOutput: (text) => (this.output = (this.output + text).slice(-OUTPUT_LENGTH)),
      onOffer: (text) => started === this.current && this.takeOffer(text),
      onFault: (detail) => this.noteFault(detail),
    });
    this.processes.add(started);
    return (this.current = started);
  }

  private takeOffer(text: string): void {
    if (text !== this.offerText) this.show(readOffer(text, toolsProblem(this.manifest), this.manifest.id), text);
    this.hasLoaded = true;
  }

  private noteFault(detail: string): void {
    this.lastFault = { at: new Date(), detail };
    this.host.warn(`The droplet ${this.manifest.id} stopped: ${JSON.stringify(detail)}`);
    if (!this.hasLoaded) this.show(NO_OFFER);
  }

  private show(offer: Offer, text?: string): void {
    [this.offer, this.offerText, this.droplet] = [offer, text, this.dropletOf(offer)];
    this.host.onChange();
  }

  private dropletOf({ tools, actions }: Offer): Droplet {
    const { id, title, summary } = this.manifest;
    return {
      id,
      title,
      summary,
      kind: 'module',
      tools: tools.map((tool) => this.toolOf(tool)),
      actions: actions.map((action) => ({
        title: action,
        run: async (options) => this.perform(await this.ready(), { kind: 'action', title: action }, options),
      })),
    };
  }

  private toolOf(declared: DeclaredTool): DropletTool {
    const { name, title, summary, isDestructive, isReadOnly, inputSchema, outputSchema, revision } = declared;
    const droplet = this.manifest.id;
    return {
      name: fullName({ droplet, name }),
      droplet,
      title,
      summary,
      isDestructive,
      inputSchema,
      outputSchema,
      authority: isReadOnly ? 'read' : 'write',
      version: this.version,
      revision,
      checkInput: declared.checkInput,
      call: async (input, options) => {
        if (options.limit !== undefined || options.fields || options.login !== undefined) {
          throw new ServiceError('invalid_input', "A module's tool takes no limit, fields or login.");
        }
        const args = declared.checkInput(input);
        const process = await this.ready();
        // A new process may run other code, in which the tool has become destructive.
        if (!this.offer.tools.some((each) => each.revision === revision)) {
          throw new ServiceError('conflict', 'The tool has changed, and was not run. List the tools again.');
        }
        const answer = await this.perform(process, { kind: 'tool', name, args }, options, isDestructive);
        const fault = declared.checkResult?.(answer.result);
        if (fault) throw this.badResult(`its result does not fit its outputSchema: ${fault}`, isDestructive);
        return outputSchema ? { result: answer.result, meta: {} } : answer;
      },
    };
  }

  private async ready(): Promise<ModuleProcess> {
    await this.current?.calm;
    if (!this.isOn) throw switchedOff(this.manifest.id);
    const process = this.current?.takesTasks ? this.current : this.start();
    await process.started;
    return process;
  }

  private async perform(
    process: ModuleProcess,
    task: Task,
    options: TaskOptions,
    isDestructive = false,
  ): Promise<ToolAnswer> {
    options.signal.throwIfAborted();
    const outcome = await process.run(task, options);
    if ('text' in outcome) {
      const { text } = outcome;
      return isJson(text) ? { result: parseJson(text), meta: {} } : { result: text, meta: { isText: true } };
    }
    const { code, message, isCutShort } = outcome;
    if (isCutShort && isDestructive) {
      const detail = `The droplet ${this.manifest.id} stopped during the call, which may or may not have been done: ${message}`;
      throw new ServiceError('outcome_unknown', detail);
    }
    if (code === UNUSABLE_RESULT) throw this.badResult(message, isDestructive);
    throw code === 'invalid_input' || code === 'not_found' ? new ServiceError(code, message) : this.failure(message);
  }

  /** An approval that has `failed` says that nothing was done, and this call has run. */
  private badResult(cause: string, isDestructive: boolean): ServiceError {
    if (!isDestructive) return this.failure(cause);
    const detail = `The droplet ${this.manifest.id} ran the call, which may well have been done, but ${cause}`;
    return new ServiceError('outcome_unknown', detail);
  }

  private failure(cause: string): ServiceError {
    return new ServiceError('droplet_failed', `The droplet ${this.manifest.id} failed: ${cause}`);
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
