const LOOPBACK = ['localhost', '127.0.0.1', '127.0.0.0/8', '::1', '[::1]'];

/**
 * Temporal's and Playwright's clients obey `https_proxy` and its kin, even on their way to loopback. This exempts
 * loopback, and leaves the rest as it is.
 */
export function exemptLoopback(environment: NodeJS.ProcessEnv): void {
  const exempt = (list = ''): string =>
    list.trim() === '*' ? list : [...new Set([...(list.match(/[^\s,]+/g) ?? []), ...LOOPBACK])].join(',');
  environment.no_proxy = exempt(environment.no_proxy || environment.NO_PROXY);
  if (environment.no_grpc_proxy) environment.no_grpc_proxy = exempt(environment.no_grpc_proxy);
}
