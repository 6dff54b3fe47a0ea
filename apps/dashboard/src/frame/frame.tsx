import { Alert, Burger, Button, Drawer, Indicator } from '@mantine/core';
import { useDidUpdate, useDisclosure } from '@mantine/hooks';
import { Unplug } from 'lucide-react';
import { Component, type ReactNode, useRef } from 'react';
import { useLocation } from 'wouter';
import { useWaiting } from '../api/shared.js';
import { messageOf } from '../format.js';
import { Problem } from '../ui/states.js';
import { Brand } from './brand.js';
import { Navigation } from './navigation.js';

export function Frame({ children }: { children: ReactNode }): ReactNode {
  const [location] = useLocation();
  const [isMenuOpen, menu] = useDisclosure();
  const main = useRef<HTMLElement>(null);
  const { approvals, requests, jobs } = useWaiting();
  const isWaitedFor = [approvals, requests, jobs].some(({ data }) => data?.length);
  const outage = jobs.error;

  // As after loading a page. Going to another tab of the same page leaves the focus on the tab.
  const page = location.replace(/^(\/tools\/[^/]+|\/settings|\/logins)\/.*/, '$1');
  useDidUpdate(() => {
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [page]);

  return (
    <div className="frame">
      <aside className="sidebar">
        <Button className="skip" onClick={() => main.current?.focus()}>
          Skip to the page
        </Button>
        <div className="sidebar-inner">
          <Brand />
          <Navigation />
        </div>
      </aside>
      <header className="topbar">
        <Brand />
        <Indicator color="yellow" size={9} offset={4} zIndex={1} disabled={!isWaitedFor}>
          <Burger
            size="sm"
            opened={isMenuOpen}
            onClick={menu.toggle}
            aria-label="Menu"
            aria-description={isWaitedFor ? 'Something waits for you' : undefined}
          />
        </Indicator>
      </header>
      <Drawer opened={isMenuOpen} onClose={menu.close} title="Menu" position="right" size={260}>
        <Navigation onNavigate={menu.close} />
      </Drawer>
      <main className="main" ref={main} tabIndex={-1}>
        {outage != null && (
          <Alert color="yellow" icon={<Unplug />} title="This page may be out of date" mb="lg">
            {messageOf(outage)}
          </Alert>
        )}
        <Boundary key={page}>{children}</Boundary>
      </main>
    </div>
  );
}

/** Keeps the menu working when a page fails. */
class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Problem title="This page could not be shown" error={this.state.error}>
        <Button variant="default" size="xs" onClick={() => location.reload()}>
          Reload
        </Button>
      </Problem>
    );
  }
}
