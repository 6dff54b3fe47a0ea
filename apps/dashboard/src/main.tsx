import '@fontsource-variable/inter/wght.css';
import '@mantine/core/styles.css';
import '@mantine/notifications/styles.css';
import './styles/theme.css';
import './styles/frame.css';
import './styles/parts.css';
import './styles/table.css';
import './styles/changes.css';
import './styles/pointing.css';
import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { useHashLocation } from 'wouter/use-hash-location';
import { queryClient } from './api/queries.js';
import { Routes } from './routes.js';
import { theme } from './theme.js';
import { ignoreSecondClicks } from './ui/double-clicks.js';
import { keepFocus } from './ui/focus.js';

ignoreSecondClicks();
keepFocus();
createRoot(document.getElementById('root')!).render(
  <MantineProvider theme={theme} defaultColorScheme="auto" withCssVariables={false} withGlobalClasses={false}>
    <QueryClientProvider client={queryClient}>
      <Router hook={useHashLocation}>
        <Routes />
      </Router>
      <Notifications />
    </QueryClientProvider>
  </MantineProvider>,
);
