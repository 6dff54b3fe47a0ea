import { fork } from 'node:child_process';
import { once } from 'node:events';

/** Starts a server in a process of its own, and gives the origin that it reports. It ends with this process. */
export async function startServer(file, ...args) {
  const child = fork(file, args);
  const ended = once(child, 'exit').then(([code]) => Promise.reject(new Error(`${file} ended with ${code}.`)));
  const reply = async () => (await Promise.race([once(child, 'message'), ended]))[0];
  const ask = (message) => {
    child.send(message);
    return reply();
  };
  return { ...(await reply()), pid: child.pid, ask, stop: () => child.kill() };
}
