const FIRST_PAUSE_MS = 300;
const LONGEST_PAUSE_MS = 10_000;

export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Runs `attempt` again and again until `signal` is aborted, pausing longer after each transient failure. `attempt`
 * calls its argument once it is connected. Any other failure is thrown.
 */
export async function stayConnected(signal, showStatus, attempt) {
  let pauseMs = FIRST_PAUSE_MS;
  const connected = () => {
    pauseMs = FIRST_PAUSE_MS;
    showStatus('live');
  };
  showStatus('connecting');
  while (!signal.aborted) {
    try {
      await attempt(connected);
    } catch (error) {
      if (signal.aborted) return;
      if (!error.transient) throw error;
      showStatus('reconnecting');
      await pause(pauseMs * (0.5 + Math.random() / 2));
      pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS);
    }
  }
}
