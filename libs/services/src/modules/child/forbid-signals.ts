/** The permission model lets a process signal others, and on one signal any Node process opens its debugger to the network. */
export function forbidSignals(): void {
  const refuse = (): never => {
    throw Object.assign(new Error('A module may not send signals'), { code: 'ERR_ACCESS_DENIED' });
  };
  Object.assign(process, { _kill: refuse, _debugProcess: refuse });
}
