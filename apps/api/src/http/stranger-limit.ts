import type { FastifyRequest } from 'fastify';
import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { ServiceError } from '#services/errors';

/** Guards a route that needs no key, before its body is read. Each address is counted apart, in this process. */
export function strangerLimit(perMinute: number, isForBrowsers = false): (request: FastifyRequest) => Promise<void> {
  const limiter = new RateLimiterMemory({ points: perMinute, duration: 60 });
  return async ({ headers, ip }) => {
    // Only browsers send an origin, and any page that the operator visits can make theirs post to loopback.
    if (headers.origin !== undefined && !isForBrowsers)
      throw new ServiceError('forbidden', 'Web pages may not use this route.');
    await limiter.consume(ip).catch((refusal: unknown) => {
      if (!(refusal instanceof RateLimiterRes)) throw refusal;
      const retryAfter = Math.ceil(refusal.msBeforeNext / 1000);
      throw new ServiceError('rate_limited', `This route takes ${perMinute} requests a minute from one address.`, {
        retryAfter,
      });
    });
  };
}
