// The evidence of many samples by importance sampling from one set of particles. A sample is counts on a rule.
import { addressOf, copy, countOf, doubles } from "../arrays";
import { SharedParticlesRecord } from "../generated/jobs";
import { MeanLogEvidence } from "../generated/results";
import { add, exp, mul, splat, sub, sumOfLanes } from "../math";
import { log } from "../math/scalar";
import { addScaled } from "../portfolio/vectors";
import { multinomial, seedStream } from "../random";
import { handBack, Tape } from "../tape";

export function meanLogEvidence(tape: usize, seed: f64, stream: f64): usize {
  const record = SharedParticlesRecord.read(new Tape(tape));
  const particles = countOf(record.logWeights);
  const nodes = countOf(record.conditional);
  const counts = doubles(nodes);
  const logs = doubles(particles);
  let value: f64 = 0;
  let bias: f64 = 0;
  seedStream(seed, stream);
  for (let sample = 0; sample < record.samples; sample++) {
    multinomial(record.n, addressOf(record.conditional), nodes, addressOf(counts));
    copy(logs, record.logWeights, particles);
    for (let j = 0; j < nodes; j++) {
      if (counts[j] > 0) addScaled(addressOf(logs), counts[j], addressOf(record.logRatios, j * particles), particles);
    }
    let top: f64 = -Infinity;
    for (let i = 0; i < particles; i++) if (!(logs[i] <= top)) top = logs[i];
    let total = splat(0);
    let squares = splat(0);
    for (let i = 0; i < particles; i += 2) {
      const weight = exp(f64x2.pmax(sub(v128.load(addressOf(logs, i)), splat(top)), splat(-100)));
      total = add(total, weight);
      squares = add(squares, mul(weight, weight));
    }
    const sum = sumOfLanes(total);
    value += top + log(sum / particles);
    // The log of a mean falls short by half of the mean's relative variance.
    bias += 0.5 * (sumOfLanes(squares) / (sum * sum) - 1.0 / particles);
  }
  return handBack<MeanLogEvidence>({ value: value / record.samples, bias: bias / record.samples });
}
