import { SingleBar } from "cli-progress";

/** Work that is done within this many milliseconds shows no bar. */
const PATIENCE = 500;

/** It draws on standard error, and only if that is a terminal. */
export function progressBar(): { show(fraction: number, remark: string): void; stop(): void } {
  const bar = new SingleBar({
    format: "{bar} {percentage}%  {remark}",
    barsize: 24,
    clearOnComplete: true,
    linewrap: true,
  });
  const start = performance.now();
  return {
    show(fraction, remark) {
      if (bar.isActive) bar.update(fraction, { remark });
      else if (performance.now() - start > PATIENCE) bar.start(1, fraction, { remark });
    },
    stop: () => bar.stop(),
  };
}
