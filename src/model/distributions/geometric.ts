import { add, div, floor, log1p, mul, neg, sub } from "../graph/algebra.js";
import { wholeNumbers } from "../support.js";
import { exponentialDraw } from "./draws.js";
import { family, positiveProbability } from "./family.js";
import { logBinomialTerm, logComplement } from "./forms.js";

export const geometric = family({
  name: "geometric",
  parameters: { p: positiveProbability },
  support: wholeNumbers(),
  logDensity: (x, { p }) => sub(logBinomialTerm(1, x, p, sub(1, p)), log1p(x)),
  draw: ({ p }) => floor(mul(div(-1, log1p(neg(p))), exponentialDraw())),
  logTails(x, { p }) {
    const above = mul(add(x, 1), log1p(neg(p)));
    return [logComplement(above), above];
  },
});
