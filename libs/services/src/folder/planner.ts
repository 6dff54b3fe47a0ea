import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Engine } from '#engine/runtime/engine';
import { compileInputCheck } from '#engine/runtime/schemas';
import { unique } from '#engine/values/text';
import { WriteTool } from '#engine/write/write-tool';
import { type JsonObject, parseToolDefinition, type ToolDefinition, ToolError } from '#recipes';
import { Catalog } from '../catalog/catalog.js';
import { otherKind, toolIsPinned } from '../catalog/tool.repository.js';
import { type FindPart, planWith, replan } from '../chains/chain-tool.js';
import { ServiceError } from '../errors.js';
import { isRead } from '../domain/health.js';
import { ToolStates } from '../heals/tool-states.js';
import { takesSameInputs, withCorrectionsOf } from '../domain/version-shape.js';
import { isChain } from '../domain/version.js';
import { Receivers } from '../webhooks/receivers.js';
import type { Agreement } from './agreements.js';
import { dropletAt, type FileContents, pathOfDroplet, pathOfTool, toolAt } from './files.js';
import { sitesOfChain } from './holdings.js';
import { type Site, toHere } from './places.js';
import { alter, type Plan, type Situation, type Step, type ToolStep, type WatchStep } from './plan.js';
import { planWatch } from './plan-watch.js';
import { refuse } from './refuse.js';
import { relocate, relocateTool } from './relocate.js';
import { standingOf } from './standing.js';

const CONFLICT = 'It differs here in a way that the folder lacks. Export and merge that, or overwrite it.';

/** Decides what applying a folder would do, and finds all that stands in the way. It changes nothing. */
@Injectable()
export class Planner {
  constructor(
    private readonly engine: Engine,
    private readonly catalog: Catalog,
    private readonly states: ToolStates,
    private readonly receivers: Receivers,
  ) {}

  plan(situation: Situation): Plan {
    const { folder, held, places } = situation;
    // A droplet exists by its tools.
    const filled = new Set([...folder.tools.keys()].map(dropletAt));
    const droplets = stepsFor(folder.droplets, held.droplets, situation).filter(
      ({ path, here }) => here ?? filled.has(dropletAt(path)),
    );
    for (const step of droplets) attempt(step, () => this.catalog.checkTakesRecipes(dropletAt(step.path)));

    const tools = stepsFor(folder.tools, held.tools, situation).map((step): ToolStep => {
      const { here } = step;
      const version = here && step.action !== 'remove' ? { ...here.version, isNew: false } : undefined;
      return { ...step, tool: toolAt(step.path), sites: here?.sites ?? [], examples: here?.examples, version };
    });
    const byPath = new Map(tools.map((step) => [step.path, step]));
    const find: FindPart = (name) => {
      const step = byPath.get(pathOfTool(name));
      if (!step) return this.catalog.findTool(name);
      const definition = step.version?.definition;
      return definition && (isChain(definition) ? {} : { definition });
    };
    const sitesOf = (path: string): Site[] | undefined => (byPath.get(path) ?? held.tools.get(path))?.sites;
    const isChainStep = ({ file }: ToolStep): number => Number(file !== undefined && 'chain' in file.tool);
    for (const step of tools.toSorted((a, b) => isChainStep(a) - isChainStep(b))) {
      // What depends on a tool with a problem would only repeat it.
      if (isChainStep(step) && tools.some(({ problem }) => problem)) continue;
      attempt(step, () => this.planTool(step, situation, find, sitesOf));
    }

    const watches: WatchStep[] = stepsFor(folder.watches, held.watches, situation);
    if (!tools.some(({ problem }) => problem)) {
      this.spareChains(byPath, find);
      for (const step of watches)
        attempt(step, () => planWatch(step, situation, { droplets, tools: byPath }, this.receivers));
    }
    for (const step of [...droplets, ...tools, ...watches]) if (step.action === 'conflict') step.problem ??= CONFLICT;
    return { bindings: places.bindings, droplets, tools, watches };
  }

  private planTool(
    step: ToolStep,
    { order, places, held }: Situation,
    find: FindPart,
    sitesOf: (path: string) => Site[] | undefined,
  ): void {
    const { file, here, tool: name, path } = step;
    if (!here && held.withheld.has(path)) refuse(`A tool of this name is here. ${held.withheld.get(path)}`);
    const isPinned = this.states.find(name)?.isPinned;
    if (step.action === 'remove' && isPinned) throw toolIsPinned(name);
    if (!file) return;

    const { tool } = file;
    const sites = 'chain' in tool ? sitesOfChain(tool, sitesOf) : places.sitesInFile(tool);
    const placedAt = (where: Site[]): typeof tool =>
      'chain' in tool ? relocate(tool, toHere(where)) : relocateTool(tool, toHere(where));
    const placed = placedAt(sites);
    const loginId = file.login && 'site' in placed ? places.loginFor(file.login, placed.site) : null;
    const example = order.examples?.[name];
    if (example) step.examples = [example];
    if (here && !isDeepStrictEqual(placed, placedAt(here.sites))) alter(step, 'Its site has another address.');
    else if (here && here.file.login === file.login && here.version.loginId !== loginId)
      alter(step, 'It gets another login.');
    else if (here && !isDeepStrictEqual(step.examples, here.examples)) alter(step, 'It gets an example.');
    if (step.action === 'ahead' || step.action === 'conflict') return;

    step.sites = sites;
    if (here && !step.note && here.version.loginId === loginId && isDeepStrictEqual(here.file.tool, tool)) return;
    if (isPinned) throw toolIsPinned(name);
    if (here && isChain(here.version.definition) !== 'chain' in placed) throw otherKind(name);
    const definition = 'chain' in placed ? planWith(placed, find) : this.successor(step, placed, loginId);
    step.version = { definition, loginId, isNew: true };
  }

  private successor({ here, examples = [] }: ToolStep, placed: ToolDefinition, loginId: string | null): ToolDefinition {
    const before = here?.version.definition as ToolDefinition | undefined;
    // A read is tried, so a write that was passed off as one would be sent without an approval.
    if (before && !isRead(before) && isRead(placed))
      refuse('It changes its site here, and the file says that it reads.');
    for (const example of examples) compileInputCheck(placed.inputSchema)(example);
    const isSameUse = loginId && before?.site === placed.site && takesSameInputs(before, placed);
    const inputs = [...examples, ...placed.examples, ...(isSameUse ? before.examples.slice(1) : [])];
    // What a file leaves out of a tool with a login stays here.
    const definition = parseToolDefinition({
      ...(loginId ? withCorrectionsOf(before, placed) : placed),
      examples: unique(inputs, (input: JsonObject) => JSON.stringify(input)),
    });
    if (definition.authority === 'write') new WriteTool(definition, this.engine);
    else this.engine.load(definition);
    return definition;
  }

  /** A chain that works now must work afterwards, whether or not it is in the folder. */
  private spareChains(steps: Map<string, ToolStep>, find: FindPart): void {
    for (const { name, chain, fault } of this.catalog.allTools()) {
      const own = steps.get(pathOfTool(name));
      if (!chain || fault || (own && (own.action === 'remove' || own.version?.isNew))) continue;
      const now = replan(chain, find);
      if (typeof now !== 'string') continue;
      for (const { tool } of chain.chain) {
        const part = steps.get(pathOfTool(tool));
        if (part && (!part.version || part.version.isNew)) part.problem ??= `The chain ${name} would fail. ${now}`;
      }
    }
  }
}

/** What is here of other droplets than the folder's is none of its business. */
function stepsFor<File extends FileContents, Here extends Agreement<File>>(
  files: Map<string, File>,
  held: Map<string, Here>,
  { folder, agreed, order }: Situation,
): (Step<File> & { here?: Here })[] {
  const inFolder = Array.from(files, ([path, file]) => {
    const here = held.get(path);
    const standing = standingOf(file, here?.file, agreed.get(path)?.file);
    const isOverwritten = order.overwrite && (standing === 'ahead' || standing === 'conflict');
    return { path, file, here, action: isOverwritten ? 'change' : standing, isOverwritten };
  });
  const others = [...held].filter(([path]) => !files.has(path) && folder.droplets.has(pathOfDroplet(dropletAt(path))));
  const onlyHere = others.map(([path, here]) => {
    const before = agreed.get(path)?.file;
    const mayGo = order.prune && before && (order.overwrite === true || isDeepStrictEqual(before, here.file));
    return { path, here, action: mayGo ? ('remove' as const) : ('extra' as const) };
  });
  return [...inFolder, ...onlyHere] as (Step<File> & { here?: Here })[];
}

function attempt(step: Step, work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof ServiceError || error instanceof ToolError)) throw error;
    step.problem = error.message.replace(/\.?$/, '.');
  }
}
