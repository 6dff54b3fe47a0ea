import { Button, Menu, NativeSelect, Textarea, TextInput } from '@mantine/core';
import { Eye } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { FieldType, HealthReport, Job, ToolDetails } from '#client';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { isConfirmed } from '../ui/confirmation.js';
import { FormDialog, typed, typedNumber } from '../ui/dialogs.js';
import { download } from '../ui/files.js';
import { For } from '../ui/for-role.js';
import { asJson } from '../format.js';
import { MoreMenu } from '../ui/more-menu.js';
import { Hint } from '../ui/text.js';
import { NewWatchDialog } from '../watches/new-watch-dialog.js';
import { DeleteDialog } from '../ui/delete-dialog.js';

const FIELD_TYPES = [
  { value: 'string', label: 'Text' },
  { value: 'number', label: 'Number' },
  { value: 'boolean', label: 'Yes or no' },
];

/** What can be done to a compiled tool or a chain. */
export function ToolActions({ tool, health }: { tool: ToolDetails; health?: HealthReport }): ReactNode {
  const [, navigate] = useLocation();
  const [dialog, setDialog] = useState<'watch' | 'wording' | 'field' | 'cache' | 'delete'>();
  const onClose = (): void => setDialog(undefined);
  const { name } = tool;
  const isRead = tool.authority === 'read';
  const readsSite = isRead && !tool.chain;

  const follow = ({ id }: Job): void => navigate(`/jobs/${id}`);
  const start = useAction((kind: 'test' | 'heal') => api.tools[kind](name), { onDone: follow });
  const pin = useAction(() => (tool.isPinned ? api.tools.unpin(name) : api.tools.pin(name)));
  const save = useAction(async () =>
    download(`${tool.name}.json`, 'application/json', asJson(await api.tools.export(name))),
  );
  const reword = async (form: FormData): Promise<void> => {
    const [title, summary] = [typed(form, 'title')?.trim(), typed(form, 'summary')];
    if (title !== tool.title || summary !== tool.summary) await api.versions.reword(name, { title, summary });
  };

  return (
    <>
      {isRead && (
        <Button variant="default" leftSection={<Eye />} onClick={() => setDialog('watch')}>
          Watch
        </Button>
      )}
      <For only="builder">
        <MoreMenu of="this tool" size={36}>
          {readsSite && <Menu.Item onClick={() => start.mutate('test')}>Test now</Menu.Item>}
          {tool.recipe && <Menu.Item onClick={() => start.mutate('heal')}>Heal now</Menu.Item>}
          {tool.chain && <Menu.Item onClick={() => navigate(`/chain/${name}`)}>Change its steps…</Menu.Item>}
          <Menu.Item onClick={() => pin.mutate()}>{tool.isPinned ? 'Unpin' : 'Pin this version'}</Menu.Item>
          <Menu.Divider />
          {readsSite && <Menu.Item onClick={() => setDialog('field')}>Add a field…</Menu.Item>}
          <Menu.Item onClick={() => setDialog('wording')}>Rename or describe…</Menu.Item>
          <For only="admin">
            {readsSite && <Menu.Item onClick={() => setDialog('cache')}>Cache its answers…</Menu.Item>}
            {tool.recipe && (
              <Menu.Item onClick={() => navigate(`/tools/${name}/login`, { replace: true })}>
                Choose its login…
              </Menu.Item>
            )}
          </For>
          <Menu.Item onClick={() => save.mutate()}>Export</Menu.Item>
          {health?.workflowsUrl && (
            <Menu.Item component="a" href={health.workflowsUrl} target="_blank" rel="noreferrer">
              Open in Temporal
            </Menu.Item>
          )}
          <Menu.Divider />
          <Menu.Item data-tone="red" onClick={() => setDialog('delete')}>
            Delete…
          </Menu.Item>
        </MoreMenu>
      </For>

      {dialog === 'watch' && <NewWatchDialog tools={[tool]} onClose={onClose} />}
      {dialog === 'wording' && (
        <FormDialog title="Rename or describe the tool" verb="Save" onClose={onClose} onSubmit={reword}>
          <TextInput name="title" label="Title" defaultValue={tool.title} required data-autofocus />
          <Textarea
            name="summary"
            label="Summary"
            description="An AI app reads this to choose the tool."
            defaultValue={tool.summary}
            rows={4}
            required
          />
          <Hint>
            Programs still call it by the same name.
            {tool.needsApproval &&
              ' This makes a new version, so calls that wait and standing approvals must be asked for again.'}
          </Hint>
        </FormDialog>
      )}
      {dialog === 'field' && (
        <FormDialog
          title="Add a field"
          verb="Build again with it"
          consent="Give the edit up"
          onClose={onClose}
          onSubmit={(form) =>
            api.versions
              .addField(name, {
                name: typed(form, 'name') ?? '',
                type: form.get('type') as FieldType,
                force: isConfirmed(form),
              })
              .then(follow)
          }
        >
          <TextInput
            name="name"
            label="Name"
            description="As the page calls it, or in your own words."
            required
            data-autofocus
          />
          <NativeSelect name="type" label="Type" data={FIELD_TYPES} />
        </FormDialog>
      )}
      {dialog === 'cache' && (
        <FormDialog
          title="Cache its answers"
          verb="Save"
          onClose={onClose}
          onSubmit={(form) => api.tools.setCache(name, typedNumber(form, 'seconds') ?? 0)}
        >
          <TextInput
            name="seconds"
            label="Seconds for which an answer is reused"
            description="With 0, each call asks the site. Watches always do."
            type="number"
            min={0}
            defaultValue={tool.cacheSeconds ?? 0}
            data-autofocus
          />
        </FormDialog>
      )}
      {dialog === 'delete' && (
        <DeleteDialog kind="tool" id={name} routes={api.tools} onDeleted={() => navigate('/tools')} onClose={onClose}>
          “{tool.title}” and all its versions are deleted. This cannot be undone. To keep it, switch it off instead.
        </DeleteDialog>
      )}
    </>
  );
}
