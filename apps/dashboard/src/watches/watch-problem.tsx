import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Watch } from '#client';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { Problem } from '../ui/states.js';
import { faultOfWatch } from './watch.js';

export type WatchDialog = 'edit' | 'delete';

const IN_ITS_SETTINGS = ['change_input', 'ask_for_less'];

export function WatchProblem({
  watch,
  onDialog,
}: {
  watch: Watch;
  onDialog: (dialog: WatchDialog) => void;
}): ReactNode {
  const again = useAction(() => api.watches[watch.status === 'paused' ? 'resume' : 'runNow'](watch.id));
  const fault = faultOfWatch(watch);
  if (!fault) return null;
  const title = watch.obstacle ? 'This watch cannot run' : 'The last run failed';
  const action = fault.remedy?.action ?? '';
  const opens = (dialog: WatchDialog, label: string): ReactNode => (
    <Button variant="default" size="xs" onClick={() => onDialog(dialog)}>
      {label}
    </Button>
  );
  if (IN_ITS_SETTINGS.includes(action) || (action === 'choose_login' && watch.login)) {
    return (
      <Problem title={title} error={fault.detail}>
        {opens('edit', 'Edit the watch')}
      </Problem>
    );
  }
  return (
    <Problem title={title} error={fault} tool={watch.tool} onRetry={() => again.mutate()}>
      {action === 'find_tool' && opens('delete', 'Delete the watch')}
    </Problem>
  );
}
