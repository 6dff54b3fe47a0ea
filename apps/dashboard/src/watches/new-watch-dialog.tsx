import { Button, Group, NativeSelect, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Link, useLocation } from 'wouter';
import type { Tool } from '#client';
import { api } from '../api/session.js';
import { useToolLabel } from '../ui/tool-link.js';
import { Dialog, FormDialog } from '../ui/dialogs.js';
import { CodeBlock } from '../ui/text.js';
import { WatchFields } from './watch-fields.js';
import { readSettings, rulesOf } from './watch-form.js';

/** `tools` are those to choose from, and at least one. */
export function NewWatchDialog({ tools, onClose }: { tools: Tool[]; onClose: () => void }): ReactNode {
  const toolLabel = useToolLabel();
  const [, navigate] = useLocation();
  const [tool, setTool] = useState(tools[0]!);
  const [signed, setSigned] = useState<{ id: string; secret: string }>();
  const [rules, setRules] = useState(rulesOf());

  const create = async (form: FormData): Promise<void> => {
    const { webhook, ...settings } = readSettings(tool, form, rules);
    const watch = await api.watches.create({ tool: tool.name, ...settings, webhook: webhook || undefined });
    if (watch.format === 'webhook') setSigned(watch);
    else navigate(`/watches/${watch.id}`);
  };

  if (signed) {
    return (
      <Dialog title="The watch has started" size="lg" onClose={onClose}>
        <SecretNotice secret={signed.secret} />
        <Group justify="flex-end">
          <Button component={Link} href={`/watches/${signed.id}`}>
            Open the watch
          </Button>
        </Group>
      </Dialog>
    );
  }
  return (
    <FormDialog title="Watch for changes" verb="Start watching" size="lg" staysOpen onClose={onClose} onSubmit={create}>
      {tools.length > 1 && (
        <NativeSelect
          label="Tool"
          data={tools.map(({ name }) => ({ value: name, label: toolLabel(name) }))}
          value={tool.name}
          onChange={({ target }) => {
            setTool(tools.find(({ name }) => name === target.value) ?? tool);
            setRules(rulesOf());
          }}
        />
      )}
      <WatchFields tool={tool} rules={rules} onRules={setRules} />
    </FormDialog>
  );
}

export function SecretNotice({ secret }: { secret: string }): ReactNode {
  return (
    <>
      <Text size="sm">
        Each event is signed with this secret, as Standard Webhooks describes. It is shown only now.
      </Text>
      <CodeBlock label="Signing secret">{secret}</CodeBlock>
    </>
  );
}
