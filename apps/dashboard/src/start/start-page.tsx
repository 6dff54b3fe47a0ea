import { Button, Code, Group, Loader, NativeSelect, Stack, Stepper } from '@mantine/core';
import { ArrowRight, CircleCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { App, Tool } from '#client';
import { useList } from '../api/queries.js';
import { api } from '../api/session.js';
import { useTools } from '../api/shared.js';
import { AppRequests } from '../apps/app-requests.js';
import { ConnectApp } from '../apps/connect-app.js';
import { BuildForm } from '../new-tool/build-form.js';
import { isOpen, useJob } from '../api/job.js';
import { CancelButton } from '../jobs/job-page.js';
import { JobView } from '../jobs/job-view.js';
import { useToolLabel } from '../ui/tool-link.js';
import { TryTool } from '../tool-page/try-tool.js';
import { Page, Panel } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { Hint, Marked, To } from '../ui/text.js';
import { useProgress } from './progress.js';

export function StartPage(): ReactNode {
  const [{ step, jobId, toolName }, advance] = useProgress();
  const tools = useTools();
  const toolLabel = useToolLabel();
  const tool =
    tools.data?.find(({ name }) => name === toolName) ??
    tools.data?.find(({ strategy, needsApproval }) => strategy && !needsApproval) ??
    tools.data?.[0];
  const tryBuilt = async (name?: string): Promise<void> => {
    await tools.refetch();
    advance({ step: 1, jobId: undefined, toolName: name });
  };

  return (
    <Page
      title="Welcome to toolDrop"
      lead="Turn something that you do on a website into a tool for your AI app, in three steps."
    >
      <Stepper className="steps" active={step} onStepClick={(chosen) => advance({ step: chosen })} size="sm">
        <Stepper.Step label="Build a tool" />
        <Stepper.Step label="Try it" disabled={!tool} allowStepSelect={tool !== undefined} />
        <Stepper.Step label="Connect an app" />
      </Stepper>
      {(step === 0 || (step === 1 && tools.data?.length === 0)) && (
        <BuildStep jobId={jobId} onJob={(id) => advance({ jobId: id })} onBuilt={(name) => void tryBuilt(name)} />
      )}
      {step === 1 && tool && (
        <Stack>
          <Group>
            <NativeSelect
              aria-label="Tool"
              data={tools.data?.map(({ name }) => ({ value: name, label: toolLabel(name) }))}
              value={tool.name}
              onChange={({ target }) => advance({ toolName: target.value })}
            />
            <div className="grow">
              <Hint>Run it with any input. Your app will get the same rows.</Hint>
            </div>
            <Next onClick={() => advance({ step: 2 })}>Connect an app</Next>
          </Group>
          <TryTool key={tool.name} tool={tool} />
        </Stack>
      )}
      {step === 2 && <ConnectStep tool={tool} />}
    </Page>
  );
}

function Next({ onClick, children }: { onClick: () => void; children: string }): ReactNode {
  return (
    <Button rightSection={<ArrowRight />} onClick={onClick}>
      Next: {children.toLowerCase()}
    </Button>
  );
}

interface BuildStepProps {
  jobId?: string;
  onJob: (id?: string) => void;
  onBuilt: (tool?: string) => void;
}

function BuildStep({ jobId, onJob, onBuilt }: BuildStepProps): ReactNode {
  const job = useJob(jobId);
  if (jobId) {
    return (
      <>
        <Loaded query={job}>
          {(data) => (
            <JobView
              job={data}
              onResumed={({ id }) => onJob(id)}
              next={<Next onClick={() => onBuilt(data.tool)}>Try it</Next>}
            />
          )}
        </Loaded>
        <Group>
          {job.data && <CancelButton job={job.data} />}
          {(job.data ? !isOpen(job.data) : job.isError) && (
            <Button variant="default" onClick={() => onJob(undefined)}>
              Build something else
            </Button>
          )}
        </Group>
      </>
    );
  }
  return (
    <>
      <Panel>
        <BuildForm onStarted={({ id }) => onJob(id)} />
      </Panel>
      <Hint>
        No site at hand? Run <Code>tooldrop shop</Code>, start at <Code>127.0.0.1:4750/products</Code>, and ask to
        “Search the products by name”.
      </Hint>
    </>
  );
}

function ConnectStep({ tool }: { tool?: Tool }): ReactNode {
  const [app, setApp] = useState<App>();
  const runs = useList(app && ['latest runs'], () => api.runs.list({ limit: 20 }), 1500).data;
  const [hasCalled, setHasCalled] = useState(false);
  if (!hasCalled && app && runs?.some(({ client }) => client === app.id)) setHasCalled(true);
  return (
    <>
      <Panel title="Connect your AI app" lead="Nothing reaches an app until MCP is on and you have approved the app.">
        <ConnectApp onApproved={setApp} />
      </Panel>
      {app && (
        <Panel>
          <div role="status">
            {hasCalled ? (
              <Marked icon={<CircleCheck data-tone="green" />}>
                {app.name} has called your tool. You are all set. <To href="/overview">Go to the overview</To>
              </Marked>
            ) : (
              <Marked icon={<Loader size={16} />}>
                Waiting for its first call. Ask it: “Use toolDrop: {tool?.title ?? 'search the Droplet Store'}”.
              </Marked>
            )}
          </div>
        </Panel>
      )}
      <AppRequests />
    </>
  );
}
