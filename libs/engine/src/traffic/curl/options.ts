import { refusal } from '../entry.js';

/** An option by its long name. An address that stands alone is a `url`. */
export type Option = readonly [name: string, value: string];

const names = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

const SHORT = new Map(
  Object.entries({
    A: 'user-agent',
    b: 'cookie',
    c: 'cookie-jar',
    d: 'data',
    D: 'dump-header',
    e: 'referer',
    F: 'form',
    G: 'get',
    H: 'header',
    I: 'head',
    K: 'config',
    m: 'max-time',
    o: 'output',
    T: 'upload-file',
    u: 'user',
    w: 'write-out',
    x: 'proxy',
    X: 'request',
  }),
);
/** These say how curl connects or what it prints, and nothing about the request. */
const HARMLESS_SHORT = '#046fgiJkLNOqsSv';
const FLAGS = names(`
  get head basic compressed fail fail-with-body globoff http1.0 http1.1 http2 http2-prior-knowledge http3 include insecure
  ipv4 ipv6 location location-trusted no-buffer no-keepalive no-progress-meter path-as-is progress-bar remote-name
  remote-header-name show-error show-headers silent ssl-no-revoke tlsv1.2 tlsv1.3 verbose`);
const WITH_VALUE = names(`
  cookie data data-ascii data-binary data-raw data-urlencode form form-string header json oauth2-bearer referer request
  url user user-agent cacert connect-timeout cookie-jar dump-header limit-rate max-redirs max-time output proxy retry
  retry-delay retry-max-time write-out`);
const READS_FILE = names('config upload-file netrc netrc-file cert key');

export function fileRefusal(where: string, option: string): Error {
  return refusal(where, `--${option} names a file, and files are not read; put the value itself in the command`);
}

/** The options among the words that follow `curl`. */
export function optionsOf(words: readonly string[], where: string): Option[] {
  const options: Option[] = [];
  let at = 0;

  /** Returns whether the option takes a value. */
  function take(name: string, attached: string | undefined): boolean {
    if (READS_FILE.has(name)) throw fileRefusal(where, name);
    const takesValue = WITH_VALUE.has(name);
    if (!takesValue && !FLAGS.has(name)) {
      throw refusal(where, `the option --${/^[\w.-]{0,30}/.exec(name)?.[0]} is not supported; remove it`);
    }
    const value = takesValue ? (attached ?? words[at++]) : '';
    if (value === undefined) throw refusal(where, `--${name} has no value; copy the whole command again`);
    options.push([name, value]);
    return takesValue;
  }

  function takeShort(word: string): void {
    for (let index = 1; index < word.length; index++) {
      const letter = word.charAt(index);
      if (HARMLESS_SHORT.includes(letter)) continue;
      const name = SHORT.get(letter);
      if (!name) throw refusal(where, `the option -${letter} is not supported; remove it`);
      if (take(name, word.slice(index + 1) || undefined)) return;
    }
  }

  while (at < words.length) {
    const word = words[at++]!;
    const equals = word.indexOf('=');
    if (!word.startsWith('-')) options.push(['url', word]);
    else if (!word.startsWith('--')) takeShort(word);
    else if (equals < 0) take(word.slice(2), undefined);
    else take(word.slice(2, equals), word.slice(equals + 1));
  }
  return options;
}
