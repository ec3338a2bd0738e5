/** Milliseconds of work between two looks at the signal. */
export const SLICE = 25;

/** A function to await between pieces of work. Once a slice is spent it lets other tasks run, so that an abort arrives. */
export function pacer(signal?: AbortSignal): () => Promise<void> {
  let sliceStart = performance.now();
  return async () => {
    if (performance.now() - sliceStart > SLICE) {
      await new Promise((resolve) => setTimeout(resolve));
      sliceStart = performance.now();
    }
    signal?.throwIfAborted();
  };
}
