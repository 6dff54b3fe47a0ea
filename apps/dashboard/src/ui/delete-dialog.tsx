import { List, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Dependents } from '#client';
import { useRead } from '../api/queries.js';
import { useCallerNames, useWatches } from '../api/shared.js';
import { useToolLabel } from './tool-link.js';
import { FormDialog } from './dialogs.js';
import { counted } from '../format.js';
import { Loaded } from './states.js';
import { useWatchName } from './watch-name.js';

interface Props {
  kind: 'tool' | 'login';
  id: string;
  routes: { dependents: (id: string) => Promise<Dependents>; remove: (id: string) => Promise<void> };
  onDeleted?: () => void;
  onClose: () => void;
  /** What is deleted, in a sentence. */
  children: ReactNode;
}

/** Names all that depends on a tool or a login before it is deleted. */
export function DeleteDialog({ kind, id, routes, onDeleted, onClose, children }: Props): ReactNode {
  const dependents = useRead(['dependents', kind, id], () => routes.dependents(id));
  const watches = useWatches().data;
  const [toolLabel, watchName, appName] = [useToolLabel(), useWatchName(), useCallerNames()];
  const linesOf = ({ tools, watches: ids, apps, approvals }: Dependents): string[] => [
    ...tools.map((name) => `The tool “${toolLabel(name)}” fails until it has another login.`),
    ...ids.map((watchId) => {
      const watch = watches?.find((each) => each.id === watchId);
      return `${watch ? `The watch “${watchName(watch)}”` : 'A watch'} can no longer run.`;
    }),
    ...apps.map((app) => `The app “${appName(app)}” ${kind === 'tool' ? 'has called it, and ' : ''}loses it.`),
    ...(approvals > 0 ? [`${counted(approvals, 'call')} waiting for approval can no longer be sent.`] : []),
  ];
  return (
    <FormDialog
      title={`Delete this ${kind}?`}
      verb="Delete"
      isDangerous
      onClose={onClose}
      onSubmit={() => routes.remove(id).then(onDeleted)}
    >
      <Text size="sm">{children}</Text>
      <Loaded query={dependents}>
        {(found) => {
          const lines = linesOf(found);
          if (lines.length === 0) return <Text size="sm">Nothing depends on it.</Text>;
          return (
            <div>
              <Text size="sm" fw={600} mb={4}>
                What depends on it
              </Text>
              <List size="sm" spacing={4} listStyleType="disc">
                {lines.map((line, at) => (
                  <List.Item key={at}>{line}</List.Item>
                ))}
              </List>
            </div>
          );
        }}
      </Loaded>
    </FormDialog>
  );
}
