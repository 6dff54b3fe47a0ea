import { refusal, webAddress, type Entry } from '../entry.js';
import { basicAuthorization, requestHead, type Header } from '../headers.js';
import { kindOf } from '../kind.js';
import { encodeMultipart, isMultipart, type FormPart } from '../multipart.js';
import { fileRefusal, type Option } from './options.js';

const HEADER = /^(:?[\w!#$%&'*+.^`|~-]+)(?::([^\r\n]*)|;)$/;

function splitAtEquals(text: string): [before: string, after: string] | undefined {
  const at = text.indexOf('=');
  return at < 0 ? undefined : [text.slice(0, at), text.slice(at + 1)];
}

/** What the options of one command add up to. */
class CurlRequest {
  private readonly addresses: string[] = [];
  private readonly headers: Header[] = [];
  /** Headers that options imply, and that `-H` overrides. */
  private readonly implied = new Map<string, string>();
  private readonly named = new Set<string>();
  private readonly form: FormPart[] = [];
  private data?: string;
  private method?: string;
  private isGet = false;

  constructor(private readonly where: string) {}

  apply([option, value]: Option): void {
    if (/^(data|data-ascii|data-binary|json|header)$/.test(option) && value.startsWith('@')) {
      throw fileRefusal(this.where, option);
    }
    switch (option) {
      case 'url':
        this.addresses.push(value);
        break;
      case 'request':
        if (!/^[a-z-]+$/i.test(value)) throw refusal(this.where, 'what follows -X is not an HTTP method');
        this.method = value.toUpperCase();
        break;
      case 'head':
        this.method ??= 'HEAD';
        break;
      case 'get':
        this.isGet = true;
        break;
      case 'header':
        this.addHeader(value);
        break;
      case 'cookie':
        if (value !== '' && !value.includes('=')) throw fileRefusal(this.where, option);
        if (value !== '') this.headers.push(['cookie', value]);
        break;
      case 'user':
        if (!value.includes(':')) throw refusal(this.where, '--user has no password; write it as name:password');
        this.implied.set('authorization', basicAuthorization(value));
        break;
      case 'oauth2-bearer':
        this.implied.set('authorization', `Bearer ${value}`);
        break;
      case 'user-agent':
      case 'referer':
        this.implied.set(option, value.replace(/;auto$/, ''));
        break;
      case 'data':
      case 'data-ascii':
      case 'data-binary':
      case 'data-raw':
        this.addData(value);
        break;
      case 'data-urlencode':
        this.addEncodedData(value);
        break;
      case 'json':
        this.data = (this.data ?? '') + value;
        this.implied.set('content-type', 'application/json').set('accept', 'application/json');
        break;
      case 'form':
      case 'form-string':
        this.addFormPart(option, value);
        break;
    }
  }

  toEntry(): Entry {
    const url = this.address();
    if (this.data !== undefined && this.form.length > 0) throw refusal(this.where, 'it has both --data and --form');
    let body = this.data;
    if (this.isGet && body !== undefined) {
      url.search = [url.search, body].filter(Boolean).join('&');
      body = undefined;
    }
    if (body !== undefined && !this.implied.has('content-type')) {
      this.implied.set('content-type', 'application/x-www-form-urlencoded');
    }
    const implied = [...this.implied].filter(([name, value]) => value !== '' && !this.named.has(name));
    const head = requestHead(url, [...this.headers, ...implied]);
    if (this.form.length > 0) {
      ({ type: head.requestHeaders['content-type'], body } = encodeMultipart(this.form));
    } else if (isMultipart(head.requestHeaders['content-type']) && !body?.includes('\r')) {
      // The cmd form cannot carry the CRs that this format needs.
      body = body?.replaceAll('\n', '\r\n');
    }
    const method = this.method ?? (body === undefined ? 'GET' : 'POST');
    const entry = {
      method,
      ...head,
      ...(body && { requestBody: body }),
      sentAt: 0,
      status: 0,
      responseHeaders: {},
      body: '',
    };
    return { kind: kindOf(entry), ...entry };
  }

  private address(): URL {
    const [written, another] = this.addresses;
    if (written === undefined) throw refusal(this.where, 'it has no address');
    if (another !== undefined)
      throw refusal(this.where, 'it has more than one address, or a value that lacks its quotes');
    // Browsers escape these because curl would expand them.
    const address = written.replace(/\\([[\]{}])/g, '$1');
    if (/^(data|blob|about):/i.test(address)) return new URL('about:blank');
    const url = /^[a-z][\w+.-]*:\/\//i.test(address)
      ? URL.canParse(address) && new URL(address)
      : webAddress(`http://${address}`);
    if (!url) throw refusal(this.where, 'its address is not a valid URL');
    url.hash = '';
    return url;
  }

  private addHeader(line: string): void {
    const [, name, value] = HEADER.exec(line.trim()) ?? [];
    if (!name) throw refusal(this.where, 'a header is not written as "Name: value" on one line');
    this.named.add(name.toLowerCase());
    // To curl, "Name:" takes a header away and "Name;" sends it empty.
    if (value !== '') this.headers.push([name, value?.trim() ?? '']);
  }

  private addData(piece: string): void {
    this.data = this.data === undefined ? piece : `${this.data}&${piece}`;
  }

  private addEncodedData(piece: string): void {
    if (!piece.includes('=') && piece.includes('@')) throw fileRefusal(this.where, 'data-urlencode');
    const [name, value] = splitAtEquals(piece) ?? ['', piece];
    this.addData((name && `${name}=`) + new URLSearchParams([['', value]]).toString().slice(1));
  }

  private addFormPart(option: string, piece: string): void {
    const [name, value] = splitAtEquals(piece) ?? [];
    if (name === undefined || value === undefined)
      throw refusal(this.where, `--${option} is not written as name=value`);
    if (option === 'form-string') return void this.form.push({ name, value });
    if (/^[@<]/.test(value)) throw fileRefusal(this.where, option);
    const [content = ''] = value.split(';type=');
    const isQuoted = content.length > 1 && content.startsWith('"') && content.endsWith('"');
    this.form.push({ name, value: isQuoted ? content.slice(1, -1).replace(/\\(["\\])/g, '$1') : content });
  }
}

export function entryOf(options: readonly Option[], where: string): Entry {
  const request = new CurlRequest(where);
  for (const option of options) request.apply(option);
  return request.toEntry();
}
