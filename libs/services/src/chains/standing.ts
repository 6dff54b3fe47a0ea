import type { Caller } from '../domain/policy.js';
import type { Catalog } from '../catalog/catalog.js';
import type { DropletTool } from '../domain/droplet.js';
import { type Health, HEALTHS, healthOf, type Problem } from '../domain/health.js';
import type { ToolStates } from '../heals/tool-states.js';
import type { Failure } from '../errors.js';

export interface ChainStanding {
  health: Health;
  problem?: Problem & Pick<Failure, 'remedy'>;
}

/** A chain is as healthy as the worst of its parts. */
export function standingOfChain(
  caller: Caller,
  chain: DropletTool,
  catalog: Catalog,
  states: ToolStates,
): ChainStanding {
  const { name, fault, parts = [] } = chain;
  const degraded = (problem: ChainStanding['problem']): ChainStanding => ({ health: 'degraded', problem });
  if (fault) return degraded({ code: 'conflict', detail: fault, remedy: { action: 'mend_chain', id: name } });

  let worst = 0;
  for (const part of parts) {
    const { enabled, isDropletEnabled } = catalog.switchesOf(caller, part);
    if (!enabled || !isDropletEnabled) {
      const remedy = enabled
        ? ({ action: 'switch_on', id: part.droplet } as const)
        : ({ action: 'switch_tool_on', id: part.name } as const);
      return degraded({ code: 'unknown_tool', detail: `Its part ${part.name} is switched off.`, remedy });
    }
    const health = healthOf(states.find(part.name));
    if (health === 'degraded') {
      const remedy = { action: 'heal', id: part.name } as const;
      return degraded({ code: 'recipe_failed', detail: `Its part ${part.name} needs mending.`, remedy });
    }
    worst = Math.max(worst, HEALTHS.indexOf(health));
  }
  return { health: HEALTHS[worst]! };
}
