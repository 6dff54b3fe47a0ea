import { Button, Group, Stack, Textarea, TextInput } from '@mantine/core';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { ChainStep, ToolDetails } from '#client';
import { useAction, useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { useTools } from '../api/shared.js';
import { isCorrectable } from '../pointing/correctable-rows.js';
import { typed } from '../ui/dialogs.js';
import { Page, Panel } from '../ui/page.js';
import { Loaded, Problem } from '../ui/states.js';
import { StepFields } from './step-fields.js';
import { fieldsBefore } from './steps.js';

const NO_STEP: ChainStep = { tool: '' };

/** With a name, it makes that chain's next version. */
export function ChainPage({ name }: { name?: string }): ReactNode {
  const saved = useRead(name ? ['tool', name] : undefined, () => api.tools.get(name!), false);
  return (
    <Page
      title={name ? 'Change the chain' : 'Chain tools'}
      parent={{ href: name ? `/tools/${name}` : '/tools', label: saved.data?.title ?? 'Tools' }}
      lead="Make one tool of several that read, also on different sites. Each row of one gives the input of the next."
    >
      {name ? <Loaded query={saved}>{(tool) => <ChainForm saved={tool} />}</Loaded> : <ChainForm />}
    </Page>
  );
}

function ChainForm({ saved }: { saved?: ToolDetails }): ReactNode {
  const [, navigate] = useLocation();
  // Those that read a site by a recipe of their own.
  const tools = useTools().data?.filter(isCorrectable) ?? [];
  const [steps, setSteps] = useState(saved?.chain ?? [NO_STEP, NO_STEP]);
  const save = useAction(
    (form: FormData) => {
      const place = saved
        ? { droplet: saved.droplet, name: saved.name.slice(`droplet_${saved.droplet}_`.length), replace: true }
        : { name: typed(form, 'name') ?? '' };
      return api.tools.chain({ ...place, title: typed(form, 'title'), summary: typed(form, 'summary'), chain: steps });
    },
    { onDone: (tool) => navigate(`/tools/${tool.name}`), showsError: true },
  );
  const remove = (at: number): ReactNode => (
    <Button variant="subtle" color="gray" size="xs" onClick={() => setSteps(steps.toSpliced(at, 1))}>
      Remove step {at + 1}
    </Button>
  );
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate(new FormData(event.currentTarget));
      }}
    >
      <Stack>
        {steps.map((step, at) => (
          <Panel
            key={at}
            title={at === 0 ? '1. Start with' : `${at + 1}. Then, for each row`}
            actions={at > 0 && steps.length > 2 && remove(at)}
          >
            <StepFields
              {...{ step, tools }}
              isFirst={at === 0}
              earlier={fieldsBefore(steps, at)}
              onChange={(changed) => setSteps(steps.with(at, changed))}
            />
          </Panel>
        ))}
        <Group>
          <Button variant="default" leftSection={<Plus />} onClick={() => setSteps([...steps, NO_STEP])}>
            Add a step
          </Button>
        </Group>
        <Panel title="The new tool">
          <div className="columns inputs">
            {!saved && <TextInput name="name" label="Name for programs" placeholder="orders_with_customers" required />}
            <TextInput name="title" label="Title" defaultValue={saved?.title} />
          </div>
          <Textarea
            name="summary"
            label="Summary"
            description="An AI app reads this to choose the tool."
            defaultValue={saved?.summary}
          />
          <Problem title="The chain was not saved" error={save.error} />
          <Group>
            <Button type="submit" loading={save.isPending}>
              Save the chain
            </Button>
          </Group>
        </Panel>
      </Stack>
    </form>
  );
}
