import { Injectable } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsIn, IsInt, IsOptional, IsString, Max, Min } from 'class-validator';
import { NewWatchDto, WatchChangesDto, WatchesQuery } from '../../watches/watch-orders.dto.js';
import { WatchesController } from '../../watches/watches.controller.js';
import { Pages } from '../pages.js';
import { structured } from '../results.js';
import { type BuiltIn, builtIn, OBJECTS, TEXT } from './built-in.js';

const COMMANDS = { pause: 'pause', resume: 'resume', run_now: 'runNow' } as const;
const WATCH = { id: TEXT, tool: TEXT };
const ID = { description: "The watch's id." };

class WatchIdDto {
  @ApiProperty(ID)
  @IsString()
  id!: string;
}

class ChangeWatchDto extends WatchChangesDto {
  @ApiProperty(ID)
  @IsString()
  id!: string;
}

class ControlWatchDto extends WatchIdDto {
  @ApiProperty({ enum: Object.keys(COMMANDS) })
  @IsIn(Object.keys(COMMANDS))
  command!: keyof typeof COMMANDS;
}

class WatchEventsDto extends WatchIdDto {
  @ApiPropertyOptional({ type: 'integer', minimum: 0, description: 'The last `sequence` that you have seen.' })
  @IsOptional()
  @Min(0)
  @IsInt()
  after: number = 0;

  @ApiPropertyOptional({ type: 'integer', minimum: 1, maximum: 100, default: 20 })
  @Max(100)
  @Min(1)
  @IsInt()
  limit: number = 20;
}

/** Watches over MCP, by the handlers of the REST routes. */
@Injectable()
export class WatchTools {
  readonly tools: BuiltIn[] = [
    builtIn({
      name: 'create_watch',
      title: 'Watch a tool for changes',
      description:
        'Runs a tool that reads a website on a schedule, and reports the rows that were created, updated or deleted. ' +
        'Give the `tool`, its `input`, and `every` (such as "15m") or `cron`. The first run only sets the baseline. ' +
        'For new rows alone give `only: ["created"]`, and for a field that passes a value, `where` with `crossing`. ' +
        "Changes go to `webhook` if you give one: a program's URL, that of Slack, Teams, Discord or ntfy with its " +
        "`format`, or the user's mail address. They can be read with get_watch_changes, and with `feed` in a feed " +
        'reader. It goes on until it is deleted. Returns the watch with its `id`, and the `secret` that signs its webhooks.',
      needs: 'watch',
      effect: 'starts',
      body: NewWatchDto,
      returns: { ...WATCH, secret: TEXT },
      run: async (order, { app }) => structured(await this.watches.create(app, order)),
    }),
    builtIn({
      name: 'list_watches',
      title: 'List the watches',
      description: "Lists this app's watches, newest first, each with its schedule, its state and its last run.",
      needs: 'watch',
      effect: 'reads',
      body: WatchesQuery,
      returns: { items: OBJECTS, next: TEXT },
      run: async (query, { app }) => structured(await this.watches.list(app, query)),
    }),
    builtIn({
      name: 'get_watch_changes',
      title: "Read a watch's changes",
      description:
        'Returns in `items` what a watch has noticed, oldest first: events with the rows that were created, updated ' +
        'or deleted, and those that tell of failing runs. To get only new ones, give the last `sequence` that you ' +
        'have seen as `after`.',
      needs: 'watch',
      effect: 'reads',
      body: WatchEventsDto,
      run: async ({ id, ...query }, { app }) => this.pages.fit(app, await this.watches.changes(app, id, query)),
    }),
    builtIn({
      name: 'change_watch',
      title: 'Change a watch',
      description: 'Changes the settings of a watch that you give, and keeps the others. Returns the watch.',
      needs: 'watch',
      effect: 'starts',
      body: ChangeWatchDto,
      returns: WATCH,
      run: async ({ id, ...changes }, { app }) => structured(await this.watches.change(app, id, changes)),
    }),
    builtIn({
      name: 'control_watch',
      title: 'Pause, resume or run a watch',
      description:
        'Pauses a watch, resumes it, or runs it now. A run happens in the background: get_watch_changes shows ' +
        'what it finds. Returns the watch.',
      needs: 'watch',
      effect: 'starts',
      body: ControlWatchDto,
      returns: WATCH,
      run: async ({ id, command }, { app }) => structured(await this.watches[COMMANDS[command]](app, id)),
    }),
    builtIn({
      name: 'delete_watch',
      title: 'Delete a watch',
      description: 'Stops a watch for good, and deletes it with the changes that it has recorded. Takes its `id`.',
      needs: 'watch',
      effect: 'deletes',
      body: WatchIdDto,
      returns: { deleted: TEXT },
      run: async ({ id }, { app }) => {
        await this.watches.remove(app, id);
        return structured({ deleted: id });
      },
    }),
  ];

  constructor(
    private readonly watches: WatchesController,
    private readonly pages: Pages,
  ) {}
}
