import { BlockList, isIP, isIPv6 } from 'node:net';
import { ToolError } from '#recipes';
import { bare, isLoopbackHost } from './address-guard.js';

/** As in Chromium's list: loopback sites go through the proxy too. */
const NOT_LOOPBACK = '<-loopback>';
const NAME_AND_PORT = /^(?:\*?\.)?([\w-]+(?:\.[\w-]+)*|\[[\da-f:.]+\])(?::(\d{1,5}))?$/;

/** The hosts that are reached directly: loopback, and those of a list in the manner of `NO_PROXY`. */
export class NoProxy {
  private readonly names: { name: string; port?: number }[] = [];
  private readonly ranges = new BlockList();
  private readonly hasAll: boolean;
  private readonly hasLoopback: boolean;

  constructor(list: string) {
    const entries: string[] = list.toLowerCase().match(/[^\s,]+/g) ?? [];
    this.hasAll = entries.includes('*');
    this.hasLoopback = !entries.includes(NOT_LOOPBACK);
    for (const entry of entries) {
      if (entry === '*' || entry === NOT_LOOPBACK || this.addRange(entry)) continue;
      const [, name, port] = NAME_AND_PORT.exec(entry) ?? [];
      if (!name) {
        throw new ToolError(
          'invalid_input',
          'TOOLDROP_NO_PROXY must list names, addresses or ranges, without a scheme.',
        );
      }
      this.names.push({ name: bare(name), port: port ? Number(port) : undefined });
    }
  }

  has(given: string, port: number): boolean {
    const host = bare(given).toLowerCase().replace(/\.$/, '');
    if (this.hasAll || (this.hasLoopback && isLoopbackHost(host))) return true;
    if (isIP(host) && this.ranges.check(host, familyOf(host))) return true;
    return this.names.some((each) => (each.port ?? port) === port && `.${host}`.endsWith(`.${each.name}`));
  }

  private addRange(entry: string): boolean {
    const [, address = '', given] = /^([^/]+)(?:\/(\d+))?$/.exec(entry) ?? [];
    const bits = isIPv6(address) ? 128 : 32;
    const prefix = given === undefined ? bits : Number(given);
    if (!isIP(address) || prefix > bits) return false;
    this.ranges.addSubnet(address, prefix, familyOf(address));
    return true;
  }
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIPv6(address) ? 'ipv6' : 'ipv4';
}
