import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';
import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsOptional, IsString, MaxLength } from 'class-validator';
import type { App } from '#services/domain/policy';
import type { DropletTool } from '#services/domain/droplet';
import { findTools } from '#services/catalog/find-tools';
import { SearchDto } from '../../store/store.dto.js';
import { RunToolDto } from '../../tools/tools.dto.js';
import type { CallArguments } from '../call-arguments.js';
import { describeTool } from '../describe-tool.js';
import type { Pages } from '../pages.js';
import { structured } from '../results.js';
import { type BuiltIn, builtIn, type CallContext, OBJECTS, TEXT } from './built-in.js';

const MAX_TOOLS_SHOWN = 10;
const MAX_OTHERS_NAMED = 30;
const NOTHING_FOUND =
  'No tool matches. Try a name from `others` or other words, or look for a droplet that is off with droplet_search_store (run_tool runs it too).';

class RunNamedToolDto extends RunToolDto {
  @ApiProperty({ description: "The tool's name, as find_tool gives it." })
  @MaxLength(200)
  @IsString()
  name!: string;

  @ApiPropertyOptional({
    description:
      'For a write: a text of your own, such as a UUID. A call with the same key gives the first outcome and sends ' +
      'nothing. Use a new key for each change that you mean to make.',
  })
  @IsOptional()
  @IsString()
  idempotencyKey?: string;
}

class GetPageDto {
  @ApiProperty({ description: 'The cursor that the page before gave.' })
  @MaxLength(100)
  @IsString()
  cursor!: string;
}

interface Toolbox {
  ofDroplets(app: App): readonly DropletTool[];
  builtIns(app: App): Tool[];
  run(name: string, given: CallArguments, context: CallContext): Promise<CallToolResult>;
}

function find(toolbox: Toolbox, app: App, query: string): CallToolResult {
  const ofDroplets = toolbox.ofDroplets(app);
  const builtIns = toolbox
    .builtIns(app)
    .map((own) => ({ name: own.name, title: own.title ?? '', summary: own.description ?? '', own }));
  const found = findTools([...ofDroplets, ...builtIns], query);
  const best = found.slice(0, MAX_TOOLS_SHOWN);
  // With the input that run_tool takes.
  const tools = best.map((tool) =>
    'own' in tool ? tool.own : { ...describeTool(tool), inputSchema: { ...tool.inputSchema, type: 'object' } },
  );
  // An agent knows a meaning that no list of words has, so a small catalog hides nothing from it.
  const rest = [...new Set([...found, ...ofDroplets])].slice(best.length, best.length + MAX_OTHERS_NAMED);
  const others = rest.map(({ name, title }) => ({ name, title }));
  const cut = found.length > tools.length ? `Only the best ${tools.length} are shown.` : undefined;
  return structured({ tools, total: found.length, others, notice: found.length === 0 ? NOTHING_FOUND : cut });
}

/** The two through which all others can be reached. */
export function doorwayTools(toolbox: Toolbox): BuiltIn[] {
  return [
    builtIn({
      name: 'find_tool',
      title: 'Find a tool',
      description:
        "Finds tools by what they do. toolDrop's tools read from and act on websites, come from add-ons called " +
        'droplets, and manage toolDrop itself (the Store, building new tools, jobs, watches). Give a few words or ' +
        'the request itself, such as "open orders". Returns the best matches, each with its `name`, `description` ' +
        'and `inputSchema`, and in `others` the titles of further tools. Call one with run_tool.',
      needs: 'droplets',
      effect: 'reads',
      body: SearchDto,
      returns: { tools: OBJECTS, total: { type: 'integer' }, others: OBJECTS, notice: TEXT },
      run: ({ query = '' }, { app }) => find(toolbox, app, query),
    }),
    builtIn({
      name: 'run_tool',
      title: 'Run a tool',
      description:
        'Calls any tool that find_tool gives, whether or not it is in your list. Give its `name`, and in `input` ' +
        'the arguments that fit its `inputSchema`. `limit` and `fields` shorten the rows of a tool that reads a ' +
        'website. Returns what that tool returns. A call that writes to a site or deletes something is not run at ' +
        'once: it answers with the id of an approval, which the user must give first.',
      needs: 'droplets',
      effect: 'anything',
      body: RunNamedToolDto,
      run: ({ name, input, limit, fields, login, maxAge, idempotencyKey }, context) =>
        toolbox.run(name, { input, limit, fields, login, maxAge, idempotencyKey }, context),
    }),
  ];
}

export function pageTool(pages: Pages): BuiltIn {
  return builtIn({
    name: 'get_page',
    title: 'Read on in a large result',
    description:
      'Returns the next page of a result that was too large to send at once. Such a result says so, and gives the ' +
      '`cursor`. The tool is not run again. Pages are kept for 15 minutes.',
    needs: 'droplets',
    effect: 'reads',
    body: GetPageDto,
    run: ({ cursor }, { app }) => pages.next(app, cursor),
  });
}
