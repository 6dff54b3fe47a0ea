import type { BuildRequest } from '#engine/spec/types';
import { parseRecording } from '#engine/capture/recording';
import { allowsPrivateEndpoint, endpointOf, refusalOfLiteral } from '#engine/net/connecting/address-guard';
import type { NetworkPolicy } from '#engine/net/types';

/** The origins of a build's start, of its API's description, and of every address that its recording goes to. */
export function originsNamedIn({ url, recording, openapi }: BuildRequest): string[] {
  const steps = recording === undefined ? [] : parseRecording(recording);
  const addresses = [
    url,
    ...(typeof openapi === 'string' ? [openapi] : []),
    ...steps.flatMap((step) => (step.op === 'goto' ? step.url : [])),
  ];
  const origins = addresses.filter((address) => URL.canParse(address)).map((address) => new URL(address).origin);
  return [...new Set(origins)].filter((origin) => /^https?:/.test(origin));
}

/** Refuses early what is private on its face. What a name resolves to is checked by the engine as it connects. */
export function assertReachable(origins: string[], network: NetworkPolicy): void {
  for (const origin of origins) {
    const url = new URL(origin);
    const refusal = allowsPrivateEndpoint(network, endpointOf(url)) ? undefined : refusalOfLiteral(url.hostname);
    if (refusal) throw refusal;
  }
}

/** For a file that comes with someone else's login: a request in it could ask for that login's token at any other host. */
export function withOwnTraffic(request: BuildRequest): BuildRequest {
  const { origin } = new URL(request.url);
  const own = request.traffic?.filter(({ url }) => new URL(url).origin === origin);
  return { ...request, traffic: own?.length ? own : undefined };
}
