import { Button } from '@mantine/core';
import { ExternalLink } from 'lucide-react';
import { type ReactNode, useContext } from 'react';
import { Link, useLocation } from 'wouter';
import { type Fault, hasRole, type RemedyAction, type Role } from '#client';
import { MeContext } from '../api/me.js';
import { useAction, useRead } from '../api/queries.js';
import { api } from '../api/session.js';

export const WRONG_TOOL_HELP = '/help/my-tool-is-wrong';

const ABOUT_READING = ['recipe_failed', 'ambiguous'];
const ABOUT_THE_SITE = ['site_unavailable', 'site_refused', 'blocked'];

/** The steps that are not a member's to take. */
const NEEDS: Partial<Record<RemedyAction, Role>> = {
  correct: 'builder',
  heal: 'builder',
  find_tool: 'builder',
  mend_chain: 'builder',
  switch_tool_on: 'admin',
  ask_operator: 'admin',
  agree: 'admin',
};

export interface Circumstances {
  /** The full name of the tool that failed. */
  tool?: string;
  /** Does again what failed. */
  onRetry?: () => unknown;
}

/** A fault's remedy, as buttons. A refused form has none: the next step is to change it. */
export function NextStep({ fault, tool, onRetry }: Circumstances & { fault: Fault | undefined }): ReactNode {
  // Nobody is signed in on the page that signs in.
  const me = useContext(MeContext) ?? { roles: [] };
  if (!fault) return null;
  const needs = (fault.remedy && NEEDS[fault.remedy.action]) ?? 'member';
  const again = onRetry ? (
    <Button variant="default" size="xs" onClick={() => void onRetry()}>
      Try again
    </Button>
  ) : (
    tool && <StepLink href={`/tools/${tool}`}>Try the tool</StepLink>
  );
  const isAboutReading = ABOUT_READING.includes(fault.code) || fault.remedy?.action === 'correct';
  return (
    <>
      {hasRole(me, needs) && stepFor(fault, tool, again)}
      {tool && ABOUT_THE_SITE.includes(fault.code) && <SiteLink tool={tool} />}
      {isAboutReading && <StepLink href={WRONG_TOOL_HELP}>My tool is wrong</StepLink>}
    </>
  );
}

function stepFor({ code, remedy }: Fault, tool: string | undefined, again: ReactNode): ReactNode {
  const id = remedy?.id;
  const named = id ?? tool;
  switch (remedy?.action) {
    case 'change_input':
    case 'ask_for_less':
      return named && <StepLink href={`/tools/${named}`}>Try another input</StepLink>;
    case 'correct':
      return named && <StepLink href={`/tools/${named}`}>Run it and correct it</StepLink>;
    case 'heal':
      return named && <HealButton tool={named} />;
    case 'switch_tool_on':
      return <ActButton act={() => api.tools.setEnabled(id!, true)}>Switch the tool on</ActButton>;
    case 'switch_on':
      return <ActButton act={() => api.droplets.setEnabled(id!, true)}>Switch the droplet on</ActButton>;
    case 'mend_chain':
      return <StepLink href={`/chain/${id}`}>Change the chain</StepLink>;
    case 'retry_batch':
      return <StepLink href={`/jobs/${id}`}>See the batch</StepLink>;
    case 'find_tool':
      return <StepLink href="/build">Build a tool</StepLink>;
    case 'follow_job':
      return <StepLink href={`/jobs/${id}`}>{code === 'conflict' ? 'See the job' : 'See the heal'}</StepLink>;
    case 'answer_job':
      return <StepLink href={`/jobs/${id}`}>Answer the question</StepLink>;
    case 'resume_build':
      return <StepLink href={`/jobs/${id}`}>Go on with the build</StepLink>;
    case 'replace_login':
      return <StepLink href={`/logins/${id}`}>Update the login</StepLink>;
    case 'confirm_login':
      return <StepLink href="/logins">Confirm the login</StepLink>;
    case 'choose_login':
      return <StepLink href={tool ? `/tools/${tool}/login` : '/logins'}>Choose a login</StepLink>;
    case 'connect_login':
      return <StepLink href={`/connect/${encodeURIComponent(id!)}`}>Connect your account</StepLink>;
    case 'ask_operator':
      return (
        <>
          <StepLink href="/settings/sites">See the allowed sites</StepLink>
          <StepLink href="/settings/mcp">See what apps may do</StepLink>
        </>
      );
    case 'agree':
      return <StepLink href="/store">Open the Store</StepLink>;
    case 'check_site':
      return tool && <SiteLink tool={tool} />;
    case 'read_log':
      return code === 'droplet_failed' ? <StepLink href="/store">See the droplet</StepLink> : again;
    case 'change_request':
    case 'confirm_change':
    case 'replace':
      return null;
    default:
      // What may have been sent must not be one click from being sent again.
      return code === 'outcome_unknown' ? tool && <SiteLink tool={tool} /> : again;
  }
}

/** A button that leads to another page, and nothing on that page itself. */
export function StepLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  const [location] = useLocation();
  if (location.replace(/\/try$/, '') === href) return null;
  return (
    <Button component={Link} href={href} variant="default" size="xs">
      {children}
    </Button>
  );
}

export function ActButton({ act, children }: { act: () => Promise<unknown>; children: ReactNode }): ReactNode {
  const action = useAction(act);
  return (
    <Button variant="default" size="xs" loading={action.isPending} onClick={() => action.mutate()}>
      {children}
    </Button>
  );
}

function HealButton({ tool }: { tool: string }): ReactNode {
  const [, navigate] = useLocation();
  const isPinned = useRead(['tool', tool], () => api.tools.get(tool), false).data?.isPinned;
  const heal = async (): Promise<void> => {
    if (isPinned) await api.tools.unpin(tool);
    navigate(`/jobs/${(await api.tools.heal(tool)).id}`);
  };
  return <ActButton act={heal}>{isPinned ? 'Unpin and heal it' : 'Heal it now'}</ActButton>;
}

function SiteLink({ tool }: { tool: string }): ReactNode {
  const site = useRead(['tool', tool], () => api.tools.get(tool), false).data?.site;
  return (
    site && (
      <Button
        component="a"
        href={site}
        target="_blank"
        rel="noreferrer"
        variant="default"
        size="xs"
        rightSection={<ExternalLink />}
      >
        Look at the site
      </Button>
    )
  );
}
