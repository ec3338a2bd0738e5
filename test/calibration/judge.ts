// Holds the library's answers to one case against the oracle's.
const { abs, max } = Math;

/** The oracle settles a value if its error is a fifth of the tolerance, or little more than the rounding of its logs. */
const isSettled = ({ value, error }, size, tolerance) =>
  error <= tolerance / 5 + 2e-13 * (size + (value > -Infinity ? abs(value) : 0));

/** Past 1e20 nats the oracle cannot get near enough to a cut, and understates its error. */
const errorOf = ({ value, error }) => error + (abs(value) > 1e20 && value > -Infinity ? 2e-12 * abs(value) : 0);

/**
 * The outcome of one call: the code of its error; "missed" if it is further from the oracle than both the tolerance and
 * its `error`; "uncovered" if only than its `error`; or "right". The oracle's own error is allowed for.
 */
function outcomeOf(call, isKnown, tolerance) {
  try {
    const { error, pairs } = call();
    const gap = max(
      ...pairs.map(([value, truth]) => (value === truth.value ? 0 : abs(value - truth.value) - errorOf(truth))),
    );
    const outcome = gap <= error ? "right" : gap <= tolerance ? "uncovered" : "missed";
    return { outcome: isKnown ? outcome : "unchecked", values: pairs.map(([value]) => value), error };
  } catch (error) {
    return { outcome: error.name === "AsymbayesError" ? error.code : "crashed", message: error.message };
  }
}

export function judge({ evidence, model, posteriorTail }, { text, data, counts, tail, tolerance, dimension }, truth) {
  const m = model(text);
  const allowed = tolerance ?? (dimension <= 3 && m.indexed.length === 0 ? 1e-6 : 1e-3);
  const size = abs(truth.evidence.value);
  const settled =
    size < Infinity && [truth.evidence, truth.upper, truth.lower].every((part) => isSettled(part, size, allowed));
  return {
    settled,
    evidence: outcomeOf(
      () => {
        const { logEvidence, error } = evidence(m, data, { counts, tolerance });
        return { error, pairs: [[logEvidence, truth.evidence]] };
      },
      settled,
      allowed,
    ),
    tail: outcomeOf(
      () => {
        const { logUpper, logLower, error } = posteriorTail(m, data, { ...tail, counts, tolerance });
        return {
          error,
          pairs: [
            [logUpper, truth.upper],
            [logLower, truth.lower],
          ],
        };
      },
      settled,
      allowed,
    ),
  };
}
