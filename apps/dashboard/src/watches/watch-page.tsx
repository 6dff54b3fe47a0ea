import { Alert, Button, Menu, Text } from '@mantine/core';
import { Eye, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { Watch } from '#client';
import { useHasRole, useMe } from '../api/me.js';
import { useAction, useList, useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { loginName, useLogins } from '../api/shared.js';
import { ToolLink } from '../ui/tool-link.js';
import { FormDialog } from '../ui/dialogs.js';
import { asText, counted } from '../format.js';
import { Listed } from '../ui/listed.js';
import { MoreMenu } from '../ui/more-menu.js';
import { Page, Panel } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { Status } from '../ui/status.js';
import { Facts, Hint, TemporalLink, When } from '../ui/text.js';
import { useWatchName } from '../ui/watch-name.js';
import { Deliveries } from './deliveries.js';
import { EditWatchDialog } from './edit-watch-dialog.js';
import { EventView } from './event-view.js';
import { FeedPanel } from './feed-panel.js';
import { receiverInWords, ReceiverProblem } from './receiver.js';
import { conditionsOf, scheduleOf, stateOf } from './watch.js';
import { CHANGE_KINDS } from './watch-form.js';
import { type WatchDialog, WatchProblem } from './watch-problem.js';
import { WatchRuns } from './watch-runs.js';

const REFRESH_MS = 2000;

export function WatchPage({ id }: { id: string }): ReactNode {
  const watchName = useWatchName();
  const [dialog, setDialog] = useState<WatchDialog>();
  const me = useMe();
  return (
    <Loaded query={useRead(['watch', id], () => api.watches.get(id), REFRESH_MS)}>
      {(watch) => (
        <Page
          title={watchName(watch)}
          parent={{ href: '/watches', label: 'Watches' }}
          status={<Status of={stateOf(watch)} />}
          lead={scheduleOf(watch)}
          actions={<Actions watch={watch} dialog={dialog} setDialog={setDialog} />}
        >
          <WatchProblem watch={watch} onDialog={setDialog} />
          {watch.pausedBy !== 'receiver' && <ReceiverProblem problem={watch.deliveryProblem} />}
          {warningsOf(watch).map((warning) => (
            <Alert key={warning} color="yellow" icon={<TriangleAlert />}>
              {warning}
            </Alert>
          ))}
          <Panel>
            <Summary watch={watch} />
          </Panel>
          {watch.isPrivate && watch.user !== me.id ? (
            <Hint>It has run with its owner’s personal login, so only they can read its input and changes.</Hint>
          ) : (
            <History watch={watch} />
          )}
          {watch.user === me.id && <FeedPanel watch={watch} />}
        </Page>
      )}
    </Loaded>
  );
}

function History({ watch: { id, webhook } }: { watch: Watch }): ReactNode {
  const events = useList(['changes', id], (cursor) => api.watches.changes(id, { limit: 10, cursor }), REFRESH_MS);
  return (
    <>
      <Panel title="Changes">
        <Listed
          list={events}
          empty={
            <Empty icon={Eye} title="Nothing has changed yet">
              The first run only notes how things are. Each later difference is shown here, row by row.
            </Empty>
          }
        >
          {(items) => (
            <ul className="plain-list divided">
              {items.map((event) => (
                <EventView key={event.id} event={event} />
              ))}
            </ul>
          )}
        </Listed>
      </Panel>
      <WatchRuns id={id} refreshMs={REFRESH_MS} />
      {webhook && <Deliveries of={id} routes={api.watches.deliveries(id)} />}
    </>
  );
}

function warningsOf({ lastRun, pausedBy }: Watch): string[] {
  const gone = pausedBy === 'receiver' ? ['The receiver answered 410 Gone, so the watch was paused.'] : [];
  return [...gone, ...(lastRun?.warnings ?? [])];
}

function Summary({ watch }: { watch: Watch }): ReactNode {
  const { tool, input, lastRun, nextRunAt, webhook, ignore, only } = watch;
  const login = useLogins().data?.find(({ id }) => id === watch.login);
  const inputs = Object.entries(input).map(([name, value]) => `${name}: ${asText(value)}`);
  return (
    <div className="columns">
      <Facts
        of={{
          Tool: <ToolLink name={tool} />,
          Input: inputs.join('\n') || undefined,
          'Signs in as': login && loginName(login),
          'Rows known by': lastRun?.key && (lastRun.key.join(', ') || 'all their fields'),
          Ignores: ignore.join(', ') || undefined,
          [watch.crossing ? 'Once, when' : 'Only rows where']: conditionsOf(watch).join('\n') || undefined,
          Reports: (only.length < CHANGE_KINDS.length && only.join(', ')) || undefined,
        }}
      />
      <Facts
        of={{
          'Last run': (
            <>
              <When time={lastRun?.at} />
              {lastRun?.rowCount !== undefined && `, ${counted(lastRun.rowCount, 'row')}`}
            </>
          ),
          'Next run': <When time={nextRunAt} />,
          'Sent to': webhook && receiverInWords(webhook, watch.format),
        }}
      />
    </div>
  );
}

interface ActionsProps {
  watch: Watch;
  dialog?: WatchDialog;
  setDialog: (dialog?: WatchDialog) => void;
}

function Actions({ watch, dialog, setDialog }: ActionsProps): ReactNode {
  const [, navigate] = useLocation();
  const onClose = (): void => setDialog(undefined);
  const command = useAction((what: 'pause' | 'resume' | 'runNow') => api.watches[what](watch.id));
  const [isOwn, isAdmin] = [useMe().id === watch.user, useHasRole('admin')];
  const schedule = useRead(
    isAdmin ? ['schedule', watch.id] : undefined,
    () => api.watches.schedule(watch.id),
    false,
  ).data;
  const isPaused = watch.status === 'paused';
  return (
    <>
      <Button loading={command.isPending} onClick={() => command.mutate(isPaused ? 'resume' : 'runNow')}>
        {isPaused ? 'Resume' : 'Run now'}
      </Button>
      <TemporalLink url={schedule?.url} />
      <MoreMenu of="this watch" size={36}>
        {isOwn && <Menu.Item onClick={() => setDialog('edit')}>Edit…</Menu.Item>}
        {!isPaused && <Menu.Item onClick={() => command.mutate('pause')}>Pause</Menu.Item>}
        <Menu.Item data-tone="red" onClick={() => setDialog('delete')}>
          Delete…
        </Menu.Item>
      </MoreMenu>
      {dialog === 'edit' && <EditWatchDialog watch={watch} onClose={onClose} />}
      {dialog === 'delete' && (
        <FormDialog
          title="Delete this watch?"
          verb="Delete"
          isDangerous
          onClose={onClose}
          onSubmit={() => api.watches.remove(watch.id).then(() => navigate('/watches'))}
        >
          <Text size="sm">Its history of changes is deleted with it.</Text>
        </FormDialog>
      )}
    </>
  );
}
