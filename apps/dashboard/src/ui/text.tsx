import { ActionIcon, Anchor, Button, CopyButton, Text, Tooltip } from '@mantine/core';
import { useForceUpdate, useInterval } from '@mantine/hooks';
import { Check, Copy, ExternalLink } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import { fromNow } from '../format.js';

export function Hint({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text size="sm" c="dimmed" component="div">
      {children}
    </Text>
  );
}

export function When({ time }: { time: string | undefined }): ReactNode {
  useInterval(useForceUpdate(), 20_000, { autoInvoke: true });
  if (!time) return '–';
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {fromNow(time)}
    </time>
  );
}

export function To({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Anchor component={Link} href={href} inherit fw={550}>
      {children}
    </Anchor>
  );
}

export function TemporalLink({ url }: { url: string | undefined }): ReactNode {
  if (!url) return null;
  return (
    <Button component="a" href={url} target="_blank" rel="noreferrer" variant="default" rightSection={<ExternalLink />}>
      Open in Temporal
    </Button>
  );
}

/** `label` names it for a screen reader. */
export function CodeBlock({ label, children }: { label: string; children: string }): ReactNode {
  return (
    <div className="code">
      <pre tabIndex={0} role="group" aria-label={label}>
        {children}
      </pre>
      {/* A page that is served over plain HTTP from another machine has no clipboard. */}
      {isSecureContext && (
        <CopyButton value={children}>
          {({ copied, copy }) => (
            <Tooltip label={copied ? 'Copied' : 'Copy'}>
              <ActionIcon variant="default" m={7} onClick={copy} aria-label={copied ? 'Copied' : `Copy: ${label}`}>
                {copied ? <Check /> : <Copy />}
              </ActionIcon>
            </Tooltip>
          )}
        </CopyButton>
      )}
    </div>
  );
}

/** Names and values. One whose value is `undefined` or `false` is left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(of)
        .filter(([, value]) => value !== undefined && value !== false)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

/** A line with an icon before it. */
export function Marked({ icon, children }: { icon: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="marked">
      {icon}
      <Text size="sm" component="div">
        {children}
      </Text>
    </div>
  );
}
