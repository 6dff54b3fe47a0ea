import { Accordion, Button, Group, Radio, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { ClipboardPaste, FileUp, type LucideIcon, SlidersHorizontal, TextCursorInput } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { BuildRequest, Job } from '#client';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { LoginSelect } from '../logins/login-select.js';
import { PointAtPage } from './point-at-page.js';
import { isConfirmed, Refusal } from '../ui/confirmation.js';
import { Hint } from '../ui/text.js';
import { buildOrder, type Draft, EMPTY_DRAFT, unsent } from './draft.js';
import { changesOf, draftOf } from './earlier-draft.js';
import { ExampleInputs } from './example-inputs.js';
import { startOf } from './guide.js';
import { GuideField } from './guide-field.js';
import { QuickFixes } from './quick-fixes.js';
import { SampleField } from './sample-field.js';

type TextField = 'url' | 'task' | 'fields' | 'download' | 'droplet' | 'name' | 'openapi';

interface Props {
  /** The build to go on from. */
  earlier?: { job: Job; request: BuildRequest };
  onStarted: (job: Job) => void;
}

interface Sending {
  isConfirmed: boolean;
  fix?: (draft: Draft) => Partial<Draft>;
}

export function BuildForm({ earlier, onStarted }: Props): ReactNode {
  const [draft, setDraft] = useState(() => (earlier ? draftOf(earlier.request) : unsent.draft));
  const isNew = !earlier;
  useEffect(() => {
    if (isNew) unsent.draft = draft;
  }, [isNew, draft]);
  const change = (changes: Partial<Draft>): void => setDraft((current) => ({ ...current, ...changes }));
  const bind = (field: TextField): object => ({
    value: draft[field],
    onChange: (event: { target: { value: string } }) => change({ [field]: event.target.value }),
  });

  const send = async ({ isConfirmed: replace, fix }: Sending): Promise<Job> => {
    const fixed = { ...draft, ...fix?.(draft) };
    setDraft(fixed);
    if (earlier) return api.jobs.resume(earlier.job.id, changesOf(earlier.request, fixed, replace));
    const job = await api.jobs.build({ ...buildOrder(fixed), replace });
    unsent.draft = EMPTY_DRAFT;
    return job;
  };
  const build = useAction(send, { showsError: true, onDone: onStarted });
  // Consent to replace one tool is none to replace another, and a refusal of one file none of the next.
  const { reset } = build;
  useEffect(() => reset(), [reset, draft.url, draft.droplet, draft.name, draft.guide]);
  const filled = { inputs: draft.inputs.length > 0, sample: draft.sample || draft.fields, guide: draft.guide };
  const refusal = <Refusal title="The build did not start" error={build.error} consent="Replace that tool" />;
  const isDownload = draft.download !== undefined;
  const wasQuickFix = build.variables?.fix !== undefined;

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        build.mutate({ isConfirmed: isConfirmed(new FormData(event.currentTarget)) });
      }}
    >
      <Stack>
        {earlier && <QuickFixes job={earlier.job} onFix={(fix) => build.mutate({ isConfirmed: false, fix })} />}
        {wasQuickFix && refusal}
        <TextInput
          label="Where does the task start?"
          placeholder="https://shop.example/orders"
          inputMode="url"
          size="md"
          required
          withAsterisk={false}
          {...bind('url')}
        />
        <Textarea
          label="What should the tool do?"
          placeholder="List the orders that have a given status, with their customer and total."
          rows={2}
          size="md"
          resize="vertical"
          required
          withAsterisk={false}
          {...bind('task')}
        />
        <Radio.Group
          label="On the site, it"
          value={isDownload ? 'download' : draft.authority}
          onChange={(kind) =>
            change(
              kind === 'download'
                ? { authority: 'read', download: '' }
                : { authority: kind as Draft['authority'], download: undefined },
            )
          }
        >
          <Group mt={6}>
            <Radio value="read" label="only reads" />
            <Radio value="download" label="downloads a file" />
            <Radio value="write" label="changes something" />
            <Radio value="destroy" label="deletes or overwrites" />
          </Group>
        </Radio.Group>
        {isDownload && (
          <TextInput
            label="Under which name does a browser save the example’s file?"
            placeholder="invoice-1042.pdf"
            {...bind('download')}
          />
        )}
        {draft.authority !== 'read' && (
          <Hint>Building sends no change to the site, and each call will wait for your approval.</Hint>
        )}

        <Hint>The rest is optional. It makes a build quicker and surer.</Hint>
        <Accordion
          mt={-8}
          multiple
          variant="contained"
          defaultValue={Object.entries(filled).flatMap(([id, is]) => (is ? id : []))}
        >
          <Extra id="inputs" icon={TextCursorInput} title="Example inputs" hint="what a caller will fill in">
            <ExampleInputs
              takesFiles={draft.authority !== 'read'}
              inputs={draft.inputs}
              onChange={(inputs) => change({ inputs })}
            />
          </Extra>
          {draft.authority === 'read' && !isDownload && (
            <Extra
              id="sample"
              icon={ClipboardPaste}
              title="Sample rows"
              hint="point at them on the page, or paste them"
            >
              <PointAtPage draft={draft} onChange={change} />
              <SampleField text={draft.sample} onChange={(sample) => change({ sample })} />
              {draft.sample.trim() === '' && (
                <TextInput label="Or just name the fields" placeholder="id, customer, total" {...bind('fields')} />
              )}
            </Extra>
          )}
          <Extra id="guide" icon={FileUp} title="Show the way" hint="a recording, HAR file or cURL command">
            <GuideField
              guide={draft.guide}
              onChange={(guide) => change({ guide, url: draft.url || (guide && startOf(guide)) || '' })}
            />
          </Extra>
          <Extra id="more" icon={SlidersHorizontal} title="Login and names" hint="if the site needs signing in">
            <LoginSelect value={draft.login} onChange={(login) => change({ login })} />
            <div className="columns fields">
              <TextInput label="Droplet" placeholder="From the address" maxLength={23} {...bind('droplet')} />
              <TextInput label="Tool’s name" placeholder="From the task" maxLength={32} {...bind('name')} />
            </div>
            <TextInput
              label="Address of the site’s OpenAPI description"
              placeholder="Found by itself"
              {...bind('openapi')}
            />
          </Extra>
        </Accordion>

        {!wasQuickFix && refusal}
        <Group>
          <Button type="submit" size="md" loading={build.isPending}>
            {earlier ? 'Go on with the build' : 'Build the tool'}
          </Button>
          <Hint>If something is unclear, you are asked.</Hint>
        </Group>
      </Stack>
    </form>
  );
}

interface ExtraProps {
  id: string;
  icon: LucideIcon;
  title: string;
  hint: string;
  children: ReactNode;
}

function Extra({ id, icon: Icon, title, hint, children }: ExtraProps): ReactNode {
  return (
    <Accordion.Item value={id} bg="transparent">
      <Accordion.Control icon={<Icon />}>
        <Text span size="sm" fw={550} mr="xs">
          {title}
        </Text>{' '}
        <Text span size="sm" c="dimmed" className="below-on-phone">
          {hint}
        </Text>
      </Accordion.Control>
      <Accordion.Panel>
        <Stack gap="sm">{children}</Stack>
      </Accordion.Panel>
    </Accordion.Item>
  );
}
