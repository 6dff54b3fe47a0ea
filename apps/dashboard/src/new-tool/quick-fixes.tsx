import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { KeyRound, Lightbulb } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Job, type Json, type MissingValue, parseSample, withNearest } from '#client';
import { loginName, useLogins } from '../api/shared.js';
import { LoginDialog } from '../logins/login-dialog.js';
import type { Draft } from './draft.js';
import { sampleText } from './earlier-draft.js';

/** Changes the form, and goes on with the build. */
type Fix = (change: (draft: Draft) => Partial<Draft>) => void;

const ALERT_STYLES = { body: { minWidth: 0 } };

/** What the cause of a failure suggests, each a click away. */
export function QuickFixes({ job: { error }, onFix }: { job: Job; onFix: Fix }): ReactNode {
  const near = error?.missing?.filter(({ nearest }) => nearest !== undefined) ?? [];
  if (error?.signInUrl) return <SignIn url={error.signInUrl} onFix={onFix} />;
  return near.length > 0 && <Nearest missing={near} onFix={onFix} />;
}

function Value({ children }: { children?: Json }): ReactNode {
  return (
    <Text span inherit fw={600}>
      {typeof children === 'string' ? `“${children}”` : JSON.stringify(children)}
    </Text>
  );
}

function Nearest({ missing, onFix }: { missing: MissingValue[]; onFix: Fix }): ReactNode {
  const use = (): void => onFix(({ sample }) => ({ sample: sampleText(withNearest(parseSample(sample), missing)) }));
  return (
    <Alert color="blue" role="group" icon={<Lightbulb />} title="Is this what you meant?" styles={ALERT_STYLES}>
      <Stack gap="xs" align="flex-start">
        {missing.map(({ row, field, value, nearest }) => (
          <Text key={`${row} ${field}`} size="sm" style={{ overflowWrap: 'anywhere' }}>
            Row {row + 1}, {field}: the site shows <Value>{nearest}</Value>, not <Value>{value}</Value>.
          </Text>
        ))}
        <Button size="xs" onClick={use}>
          {missing.length === 1 ? 'Use this value' : 'Use these values'}
        </Button>
      </Stack>
    </Alert>
  );
}

function SignIn({ url, onFix }: { url: string; onFix: Fix }): ReactNode {
  const known = useLogins().data?.filter(({ site }) => url.startsWith(`${site}/`)) ?? [];
  const [isAdding, setIsAdding] = useState(false);
  const use = ({ id }: { id: string }): void => onFix(() => ({ login: id }));
  return (
    <Alert color="blue" role="group" icon={<KeyRound />} title="This task needs a login" styles={ALERT_STYLES}>
      <Text size="sm">The build goes on as soon as it has one, and the tool will sign in by itself.</Text>
      <Group gap="xs" mt="xs">
        {known.map((login) => (
          <Button key={login.id} size="xs" maw="100%" onClick={() => use(login)}>
            Use {loginName(login)}
          </Button>
        ))}
        <Button size="xs" variant={known.length > 0 ? 'default' : undefined} onClick={() => setIsAdding(true)}>
          Add a login for this site
        </Button>
      </Group>
      {isAdding && <LoginDialog url={url} onSaved={use} onClose={() => setIsAdding(false)} />}
    </Alert>
  );
}
