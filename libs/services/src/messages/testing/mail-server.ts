import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import PostalMime, { type Email } from 'postal-mime';
import { SMTPServer } from 'smtp-server';

export const MAIL_PASSWORD = 'p@ss word';

/** A real SMTP server on loopback, which wants a password and has no mailbox whose name begins with "nobody". */
export async function startMailServer(options: object = {}) {
  const mails: (Email & { recipients: string[]; isSecure: boolean })[] = [];
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    logger: false,
    onAuth: ({ username, password }, _session, done) =>
      password === MAIL_PASSWORD ? done(null, { user: username }) : done(new Error('Wrong password')),
    onRcptTo: ({ address }, _session, done) =>
      done(address.startsWith('nobody') ? new Error(`There is no ${address}`) : undefined),
    onData(stream, { envelope, secure }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      void buffer(stream)
        .then((raw) => PostalMime.parse(raw))
        .then((mail) => (mails.push({ ...mail, recipients, isSecure: secure }), done()));
    },
    ...options,
  });
  server.on('error', () => undefined);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.server.address() as AddressInfo;
  const url = `smtp://tooldrop:${encodeURIComponent(MAIL_PASSWORD)}@127.0.0.1:${port}`;
  return { port, url, mails, close: () => new Promise<void>((closed) => server.close(closed)) };
}
