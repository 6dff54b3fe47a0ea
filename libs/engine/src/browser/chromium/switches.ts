export const LOOPBACK_ADDRESS = '127.0.0.1';

const DISABLED_FEATURES = [
  'AutofillServerCommunication',
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'ThirdPartyStoragePartitioning',
  'Translate',
  // A new frame and compositor for each navigation, which is a large part of its cost.
  'RenderDocument',
  // Each context is a window, for which these start renderers that no page uses.
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'WebUIOmniboxPopup',
];

/** What Chromium is started with. */
export const SWITCHES = [
  // No screen, but a page sees a desktop with a mouse.
  '--headless',
  '--hide-scrollbars',
  '--mute-audio',
  '--disable-gpu',
  '--enable-unsafe-swiftshader',
  '--force-color-profile=srgb',
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',

  // Pages go through their context's proxy, which resolves names. Nothing else has any business on the network.
  `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${LOOPBACK_ADDRESS}`,
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-breakpad',
  '--disable-sync',
  '--metrics-recording-only',

  // No prompts, extensions or keychain.
  '--no-first-run',
  '--no-default-browser-check',
  '--no-service-autorun',
  '--disable-search-engine-choice-screen',
  '--disable-default-apps',
  '--disable-extensions',
  '--disable-component-extensions-with-background-pages',
  '--disable-prompt-on-repost',
  '--disable-hang-monitor',
  '--password-store=basic',
  '--use-mock-keychain',

  // What Playwright counts on: every page runs at full speed, and loads the same way each time.
  `--disable-features=${DISABLED_FEATURES.join(',')}`,
  '--enable-features=CDPScreenshotNewSurface',
  '--disable-field-trial-config',
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-back-forward-cache',
  '--disable-ipc-flooding-protection',
  '--disable-popup-blocking',
  '--allow-pre-commit-input',
  '--disable-dev-shm-usage',
];
