import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAllTools } from '../api/shared.js';
import { labelAmong } from './tool-label.js';

/** Gives what a tool is called, by its full name. */
export function useToolLabel(): (name: string) => string {
  const tools = useAllTools().data ?? [];
  return (name) => labelAmong(tools, name);
}

/** A link, unless the tool is gone or not yet there. `isQuiet` keeps it from competing with a row's own link. */
export function ToolLink({ name, isQuiet }: { name: string; isQuiet?: boolean }): ReactNode {
  const tools = useAllTools().data ?? [];
  const label = labelAmong(tools, name);
  if (!tools.some((tool) => tool.name === name)) return <span title={name}>{label}</span>;
  return (
    <Anchor
      component={Link}
      href={`/tools/${name}`}
      title={name}
      inherit
      c={isQuiet ? 'inherit' : undefined}
      fw={isQuiet ? undefined : 550}
    >
      {label}
    </Anchor>
  );
}
