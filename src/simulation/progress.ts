import type { Progress, Settings } from "./options.js";

/** Milliseconds of silence after which a caller hears that the work goes on. */
const SILENCE = 400;

export const noEstimate = (n: number): Progress => ({
  n,
  value: 0,
  standardError: Infinity,
  replicates: 0,
  fraction: 0,
});

/**
 * Gives the settings for each size of a call that begins now. Their `onWork` repeats the last estimate after a silence, and
 * before there is one it reports `noEstimate`.
 */
export function watchOver<Given extends Settings>(settings: Given): (n: number) => Given {
  const report = settings.onProgress;
  let heard = performance.now();
  return (n) => {
    if (!report) return settings;
    let last = noEstimate(n);
    const onProgress = (progress: Progress): void => {
      [last, heard] = [progress, performance.now()];
      report(progress);
    };
    return {
      ...settings,
      onProgress,
      onWork: (isLong?: boolean) => (isLong || performance.now() - heard > SILENCE) && onProgress(last),
    };
  };
}
