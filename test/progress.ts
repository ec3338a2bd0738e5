/** Passes on only the reports of new replicates. On a busy machine there are others, which say that the work goes on. */
export function onNewEstimate(listener) {
  let heard;
  return (progress) => {
    const place = `${progress.n} ${progress.replicates} ${progress.value}`;
    if (progress.replicates > 0 && place !== heard) listener(progress);
    heard = place;
  };
}
