import { Injectable } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { IsString, MaxLength } from 'class-validator';
import type { App } from '#services/domain/policy';
import { Actions } from '#services/store/actions';
import { Store } from '#services/store/store';
import { RunActionDto, SearchDto, SwitchDropletDto } from '../../store/store.dto.js';
import { DropletCalls } from '../droplet-calls.js';
import { structured } from '../results.js';
import { type BuiltIn, builtIn, OBJECTS, TEXT } from './built-in.js';

const MAX_DROPLETS_SHOWN = 25;
const MAX_ACTIONS_SHOWN = 40;

class SetEnabledDto extends SwitchDropletDto {
  @ApiProperty({ description: "The droplet's id, from droplet_search_store." })
  @MaxLength(100)
  @IsString()
  id!: string;
}

class DropletActionDto extends RunActionDto {
  @ApiProperty({ description: "The droplet's id." })
  @MaxLength(100)
  @IsString()
  droplet!: string;
}

@Injectable()
export class StoreTools {
  readonly tools: BuiltIn[] = [
    builtIn({
      name: 'droplet_search_store',
      title: 'Search the Droplet Store',
      description:
        "Searches the droplets, whether they are on or off. A droplet is a named set of tools: a website's, or an " +
        "add-on's. Only those that are on offer their tools, so look here when no tool fits. Returns the best " +
        "matches with each one's `id`, `summary`, whether it is `enabled`, and its `tools` and `actions` as far as " +
        'they are known. Switch one on with droplet_set_enabled.',
      needs: 'droplets',
      effect: 'reads',
      body: SearchDto,
      returns: { droplets: OBJECTS, total: { type: 'integer' }, notice: TEXT },
      run: async ({ query }, { app }) => {
        const found = await this.store.search(app, query);
        const isCut = found.length > MAX_DROPLETS_SHOWN;
        const notice = isCut
          ? `Only the best ${MAX_DROPLETS_SHOWN} are shown. Ask more narrowly for others.`
          : undefined;
        return structured({ droplets: found.slice(0, MAX_DROPLETS_SHOWN), total: found.length, notice });
      },
    }),
    builtIn({
      name: 'droplet_set_enabled',
      title: 'Switch a droplet on or off',
      description:
        "Switches a droplet on or off, for all of the user's apps. Its tools then come or go, named " +
        'droplet_<id>_<name>; call a new one through run_tool if your list has not caught up. Switching off deletes ' +
        'nothing. Returns the droplet with its `tools` and `actions`, or its `problem` if it cannot run.',
      needs: 'droplets',
      effect: 'sets',
      body: SetEnabledDto,
      returns: { id: TEXT, enabled: { type: 'boolean' }, tools: { type: 'array', items: TEXT }, problem: TEXT },
      run: async ({ id, enabled }, { app }) => structured(await this.store.switch(app, id, enabled)),
    }),
    builtIn({
      name: 'droplet_run_action',
      title: "Run a droplet's action",
      description:
        'Runs an action of a droplet that is on, by its title. An action is a shortcut that takes no arguments, and ' +
        'does the same as when the user runs it. Returns what the action returns, which may be nothing.',
      addendum: (app) => this.actionsOf(app),
      needs: 'droplets',
      effect: 'starts',
      body: DropletActionDto,
      run: async (action, { app, signal, report }) =>
        this.calls.present(app, action.droplet, await this.actions.run(app, action, { signal, onProgress: report })),
    }),
  ];

  constructor(
    private readonly store: Store,
    private readonly actions: Actions,
    private readonly calls: DropletCalls,
  ) {}

  private actionsOf(app: App): string {
    const actions = this.actions.offeredTo(app);
    if (actions.length === 0) return 'At present there are none.';
    const more = actions.length > MAX_ACTIONS_SHOWN ? ' droplet_search_store shows the others.' : '';
    return `At present there are: ${JSON.stringify(actions.slice(0, MAX_ACTIONS_SHOWN))}.${more}`;
  }
}
