// What the parts that call tools over MCP share.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { realTasks, shopTasks } from './tasks.mjs';

/** Node compiles a function to machine code only once it has run often. */
export const roundsFor = ({ quick }) => ({ warmUps: 150, rounds: quick ? 60 : 150 });

export const textOf = ({ content }) => content.map(({ text }) => text ?? '').join('');

async function connect({ stack }) {
  const requestInit = { headers: { authorization: `Bearer ${await stack.addApp('Benchmark over MCP')}` } };
  const client = new Client({ name: 'benchmark', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', stack.url), { requestInit }));
  return client;
}

/** Gives what `measureTask(task, call)` finds for each task. `call` calls the task's tool through the SDK's client. */
export async function measureTasks(bench, measureTask) {
  const { sites } = bench.options;
  if (!sites)
    bench.say('the targets are set for real applications, which --sites FOLDER gives; the demo shop stands in');
  const client = await connect(bench);
  try {
    const measured = [];
    for await (const task of sites ? realTasks(bench) : shopTasks(bench)) {
      // From the list, the client learns the schema that it then holds each answer to.
      await client.listTools();
      const call = async () => {
        const answer = await client.callTool({ name: task.tool, arguments: task.input });
        if (answer.isError) throw new Error(textOf(answer));
        return answer;
      };
      measured.push(await measureTask(task, call));
    }
    return measured;
  } finally {
    await client.close();
  }
}
