/**
 * Most processes of a test end before optimized code has paid for its making, and have memory to spare. So nothing is
 * optimized, and garbage is collected less often, by fewer threads.
 */
export const SHORT_LIVED = ['--no-opt', '--min-semi-space-size=16', '--heap-growing-percent=200', '--v8-pool-size=1'];
