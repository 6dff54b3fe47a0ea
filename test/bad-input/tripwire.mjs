// Loaded into the API and the worker while generated requests are sent. Should an address get past the hooks, the
// connection is refused here and noted, and the test fails. Chromium's connections are made by these processes too.
import { appendFileSync } from 'node:fs';
import { Socket } from 'node:net';

const { TRIPWIRE_SITE, TRIPWIRE_FILE, TOOLDROP_DATABASE_URL, TOOLDROP_TEMPORAL_ADDRESS } = process.env;
const known = [TRIPWIRE_SITE, TOOLDROP_DATABASE_URL, `tcp://${TOOLDROP_TEMPORAL_ADDRESS}`];
const allowed = known.filter((address) => URL.canParse(address)).map((address) => new URL(address).host);
const { connect } = Socket.prototype;

Socket.prototype.connect = function (...given) {
  const [first, second] = given.flat();
  const { host, port, path } = typeof first === 'object' ? first : { port: first, host: second };
  const target = path ?? `${host}:${port}`;
  if (allowed.includes(target)) return connect.apply(this, given);
  appendFileSync(TRIPWIRE_FILE, `${target}\n`);
  throw new Error(`${target} is not part of the test`);
};
