import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { numeral, scaleOf } from "../../src/plot/draw/axis.js";
import * as plots from "../../src/plot/node.js";
import { decimated } from "../../src/plot/pictures/decimated.js";

const { plotRedundancy, plotWealth, svgText } = plots;

const all = (svg, selector) => Array.from(svg.querySelectorAll(selector));
const textsOf = (svg, part) => all(svg, `[aria-label="${part}"] text`).map(({ textContent }) => textContent);
const subplotsOf = (svg) => Array.from(svg.children).slice(1);

/** Turns a pixel of a panel's vertical axis back into a value, as a reader would: by the ticks. */
function readerOf(subplot) {
  const [[a, atA], [b, atB]] = all(subplot, '[aria-label="y-axis tick label"] text').map((tick) => [
    Number(tick.textContent.replace("−", "-")),
    Number(tick.getAttribute("transform").match(/,(.*)\)/)[1]),
  ]);
  return (pixel) => a + ((Number(pixel) - atA) * (b - a)) / (atB - atA);
}
const dotsOf = (subplot) =>
  all(subplot, '[aria-label="dot"] circle').map((dot) => readerOf(subplot)(dot.getAttribute("cy")));
const near = (...values) => values.map((value) => expect.closeTo(value, 6));

const CURVE = [
  { n: 10, value: 3, excess: 3, standardError: 0.1, error: 0.05, expansion: 2.5 },
  { n: 1000, value: 5, excess: 5, standardError: 0, error: 0, expansion: 5.25 },
];

describe("the redundancy", () => {
  test("is read back off its axes, with its gap, and a bar of two standard errors and the bound", () => {
    const [values, gaps] = subplotsOf(plotRedundancy(CURVE));
    expect([dotsOf(values), dotsOf(gaps)]).toEqual([near(3, 5), near(0.5, -0.25)]);
    const bars = all(values, '[aria-label="rule"] line');
    const ends = bars.flatMap((bar) => ["y1", "y2"].map((end) => readerOf(values)(bar.getAttribute(end))));
    expect(ends).toEqual(near(2.75, 3.25));
    expect(textsOf(values, "legend")).toEqual(["Clarke–Barron expansion", "Dₙ ± 2 s.e."]);
  });

  test("of a misspecified model loses n times the divergence, in an estimate so far too", () => {
    const outside = [
      { n: 10, value: 23, excess: 3, expansion: 22.5 },
      { n: 1000, value: 2005, standardError: 0.1 },
    ];
    expect(dotsOf(subplotsOf(plotRedundancy(outside))[0])).toEqual(near(3, 5));
  });

  test("keeps a place for a size that failed or is still to come", () => {
    const [subplot] = subplotsOf(plotRedundancy([CURVE[0], { n: 100, failure: new Error() }, { n: 1e6 }]));
    expect(dotsOf(subplot)).toHaveLength(1);
    expect(textsOf(subplot, "x-axis tick label").at(-1)).toBe("10⁶");
  });

  test("has no gap where there is no expansion", () => {
    expect(subplotsOf(plotRedundancy(CURVE.map((point) => ({ ...point, expansion: null }))))).toHaveLength(1);
  });
});

test("a tail's dots are −n times the exponent, and then the exponent", () => {
  const [logs, exponents] = subplotsOf(plots.plotTail([10, 20].map((n) => ({ n, value: 0.5 + 1 / n, rate: 0.5 }))));
  expect([dotsOf(logs), dotsOf(exponents)]).toEqual([near(-6, -11), near(0.6, 0.55)]);
});

test("a type II error that is too small for a double is drawn as its log", () => {
  const none = { typeI: 0, typeII: 0, logTypeII: 0 };
  const designs = [-5, -5000].map((logTypeII, k) => {
    const second = { logTypeII, typeII: Math.exp(logTypeII) };
    const errors = { standardErrors: none, errors: none, asymptotic: { ...second, lower: 0 } };
    return { n: 10 ** (k + 1), typeI: 0.05, criticalValue: -logTypeII, ...second, ...errors };
  });
  const [powers, errors] = subplotsOf(plots.plotPower(designs));
  expect([dotsOf(powers), dotsOf(errors)]).toEqual([near(1 - Math.exp(-5), 1), near(-5, -5000)]);
});

test("a profile lies along the parameter that varies", () => {
  const points = [1, 2].map((s) => ({ truth: { mu: 0, s }, value: s }));
  expect(textsOf(plots.plotProfile([{ n: 5, points }]), "x-axis label")).toEqual(["true value of s"]);
});

test.each([
  ["plotRedundancy", plots.plotRedundancy, []],
  ["plotProfile", plots.plotProfile, []],
  ["plotForest", plots.plotForest, []],
  ["plotBands", plots.plotBands, []],
  ["plotComparison", plots.plotComparison, []],
  ["plotCapacity", plots.plotCapacity, { value: 0, n: 1, parameter: "p", prior: { points: [Infinity], weights: [1] } }],
  ["plotPosterior", plots.plotPosterior, []],
  ["plotNormality", plots.plotNormality, [{ n: 10 }]],
  ["plotTail", plots.plotTail, [{ n: 10, value: Infinity, rate: Infinity }]],
  ["plotEnvelopes", plots.plotEnvelopes, { envelopes: [] }],
  ["plotPower", plots.plotPower, [{ n: 10 }]],
  ["plotBayesFactor", plots.plotBayesFactor, { n: [1], logBayesFactor: [Infinity] }],
  ["plotCodeLength", plots.plotCodeLength, []],
  ["plotWealth", plots.plotWealth, { logPath: [0, -Infinity] }],
])("%s draws labelled axes where it has next to nothing to show", (_, plot, data) => {
  const svg = plot(data, { width: 320 });
  for (const axis of "xy") expect(textsOf(svg, `${axis}-axis label`)).toHaveLength(subplotsOf(svg).length);
  expect(svgText(svg)).not.toMatch(/NaN|Infinity|undefined/);
});

test.each(Object.entries(plots).filter(([name]) => /^(plot|svgText|logRatioCurve)/.test(name)))(
  "%s refuses what is not its data",
  (_, plot) => {
    for (const data of [undefined, 1, [null], [1], CURVE[0], { n: 5, logBayesFactor: 1 }, Promise.resolve(CURVE)]) {
      expect(() => plot(data)).toThrow(expect.objectContaining({ code: "DATA" }));
    }
  },
);

test("a name stays text, and holds nothing that XML forbids", () => {
  const label = '<b a="1">&amp;\u0000\ud800</b>';
  const text = svgText(plotWealth({ logPath: [0, 1], benchmarks: [{ label, logPath: [0, 2] }] }));
  expect(text).toContain(">&#60;b a=&#34;1&#34;&#62;&#38;amp;  &#60;/b&#62;</text>");
  expect(text.match(/xmlns=/g)).toHaveLength(1);
});

test("a picture has the size that is asked for, and refuses one that is no size", () => {
  const svg = plotRedundancy(CURVE, { width: 360, height: 500 });
  expect(svg.getAttribute("viewBox")).toBe("0 0 360 500");
  expect(() => plotRedundancy(CURVE, { width: 0 })).toThrow(/width must be a number from 200/);
  expect(() => plotRedundancy(CURVE, { widht: 400 })).toThrow(/Did you mean width/);
  expect(() => plotRedundancy(CURVE, { document: {} })).toThrow(/document must be a document/);
});

test("a long path keeps its ends and its spikes in a few thousand points", () => {
  const heights = new Float64Array(1e6).with(123_457, 9).with(765_433, -9);
  const points = decimated(heights);
  expect(points.length).toBeLessThanOrEqual(4000);
  const kept = [0, 123_457, 765_433, 999_999].map((x) => ({ x, y: heights[x] }));
  expect(points).toEqual(expect.arrayContaining(kept));
});

test("numerals are those of a paper", () => {
  const texts = [0, 0.1 + 0.2, -1234, 1e6, -2.5e-7].map((value) => numeral(value));
  expect(texts).toEqual(["0", "0.3", "−1234", "10⁶", "−2.5×10⁻⁷"]);
});

test("an axis holds its values, and has a few ticks within it, all with different labels", () => {
  const size = fc.double({ min: 1e-200, max: 1e200, noNaN: true });
  const ratio = fc.oneof(...[1 + 1e-9, 30, 1e40].map((max) => fc.double({ min: 1, max, noNaN: true })));
  const property = fc.property(size, ratio, fc.constantFrom(1, -1), fc.boolean(), (size, ratio, sign, log) => {
    const values = [sign * size, sign * size * ratio];
    const { ticks, format, shareAt } = scaleOf({ log }, values, 6);
    for (const value of [...values, ...ticks]) expect(Math.abs(shareAt(value) - 0.5)).toBeLessThan(0.501);
    expect(new Set(ticks.map(format)).size).toBe(ticks.length);
    expect(ticks.length).toBeGreaterThanOrEqual(2);
    expect(ticks.length).toBeLessThanOrEqual(8);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

/** The places of a subplot's dots along the horizontal axis, by the names of their rows from the top down. */
function rowsOf(subplot) {
  const ticksOf = (axis) =>
    all(subplot, `[aria-label="${axis}-axis tick label"] text`).map((tick) => ({
      text: tick.textContent.replace("−", "-"),
      at: tick
        .getAttribute("transform")
        .match(/[\d.]+/g)
        .map(Number),
    }));
  const [a, b] = ticksOf("x");
  const dots = all(subplot, '[aria-label="dot"] circle');
  return ticksOf("y")
    .sort((one, other) => one.at[1] - other.at[1])
    .map(({ text, at }) => {
      const pixel = dots.find((dot) => Math.abs(dot.getAttribute("cy") - at[1]) < 1)?.getAttribute("cx");
      return [text, pixel ? +a.text + ((pixel - a.at[0]) * (b.text - a.text)) / (b.at[0] - a.at[0]) : null];
    });
}

test("a forest has each median beside its name, and a subplot for the levels", () => {
  const medians = { mu: 2, tau: null, "u[a]": -1, "u[b]": 3 };
  const intervals = Object.entries(medians).map(([name, median]) => ({ name, lower: -4, median, upper: 5 }));
  const [mu, a, b] = near(2, -1, 3);
  expect(subplotsOf(plots.plotForest(intervals)).map(rowsOf)).toEqual([
    [
      ["mu", mu],
      ["tau", null],
    ],
    [
      ["u[a]", a],
      ["u[b]", b],
    ],
  ]);
});

test("a comparison has each model's log Bayes factor, and then its probability", () => {
  const results = [
    { logBayesFactor: -2, probability: 0.12 },
    { label: "line", logBayesFactor: 0, probability: 0.88 },
  ];
  const rows = subplotsOf(plots.plotComparison(results)).flatMap(rowsOf);
  expect(rows.map(([name]) => name)).toEqual(["model 1", "line", "model 1", "line"]);
  expect(rows.map(([, value]) => value)).toEqual(near(-2, 0, 0.12, 0.88));
});
