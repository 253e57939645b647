// When work runs.

/** Wraps an async function so that a call made while it runs is folded into one more run. */
export function oneAtATime(work) {
  let running = null;
  let again = false;
  const run = async () => {
    try {
      do {
        again = false;
        await work();
      } while (again);
    } finally {
      running = null;
    }
  };
  return () => {
    again = true;
    return (running ??= run());
  };
}

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
