import { Size } from "../../../assembly/evaluate/op.js";
import type { CallRecord, ProgramRecord } from "../../kernel/jobs.js";
import { hasRow, isConstant, isReduction, make, type Node, node, Op, type Subroutine, same } from "../graph/node.js";
import { lower } from "./lower.js";
import { Registers } from "./registers.js";
import { schedule } from "./schedule.js";

export interface CompileOptions {
  /** Whether the program takes a batch of θ at once, and not just one. */
  readonly batched?: boolean;
  /** Expressions to write out row by row, for one θ. */
  readonly emits?: readonly Node[];
  /** Nodes whose values are handed to the program, each with the input that holds it. */
  readonly given?: ReadonlyMap<Node, Node>;
}

const isSameCall = (a: Node, b: Node): boolean =>
  a.subroutine === b.subroutine && a.args.every((argument, k) => same(argument, b.args[k]));

/** Whether a node only adds one more product to a sum of products. */
const addsTo = (x: Node, sum?: Node): boolean =>
  x.op === Op.MulAdd && sum?.op === Op.MulAdd && x.args.indexOf(sum) === 2;

class Assembler {
  readonly code: number[] = [];
  readonly ends: number[] = [];
  readonly calls: CallRecord[] = [];

  constructor(readonly registers: Registers) {}

  /** Emits one part of the code. `isDone` says which arguments have no use after a step. */
  part(nodes: readonly Node[], isDone: (argument: Node, user: Node) => boolean = () => false): void {
    const waiting = new Set(nodes.filter((x) => x.subroutine));
    let terms = 0;
    for (const [index, x] of nodes.entries()) {
      const last = nodes[index - 1];
      const goesOn = addsTo(x, last) && isDone(last, x) && terms < Size.Terms;
      if (goesOn) this.code[this.code.length - Size.Instruction] = Op.MulAddOn;
      terms = goesOn ? terms + 1 : 1;
      if (!x.subroutine) this.instruction(x);
      else if (waiting.has(x)) this.call(x.subroutine, x, waiting);
      for (const argument of new Set(x.args)) if (isDone(argument, x)) this.registers.release(argument);
    }
    this.ends.push(this.code.length);
  }

  private instruction(x: Node): void {
    const result = x.op === Op.Emit ? 0 : isReduction(x) ? this.registers.of(x) : this.registers.take(x);
    const [a = 0, b = 0, c = 0] = this.operandsOf(x);
    this.code.push(x.op, result, a, b, c);
  }

  private operandsOf(x: Node): number[] {
    const operands = x.args.map((argument) => this.registers.of(argument));
    if (x.op === Op.Emit) return [operands[0], x.args[1].value];
    return x.op === Op.Draw || operands.length === 0 ? [...operands, x.value] : operands;
  }

  /** One call gives `x` and all the other results that wait for the same arguments. */
  private call(subroutine: Subroutine, x: Node, waiting: Set<Node>): void {
    const results = [...waiting].filter((other) => isSameCall(x, other));
    for (const result of results) waiting.delete(result);
    this.code.push(Op.Call, 0, this.calls.length, 0, 0);
    this.calls.push({
      operands: x.args.map((argument) => this.registers.of(argument)),
      results: results.map((result) => this.registers.take(result)),
      subroutine: subroutine.record(results.map(({ value }) => value)),
    });
  }
}

function lastUsers(nodes: readonly Node[]): Map<Node, Node> {
  const users = new Map<Node, Node>();
  for (const x of nodes) for (const argument of x.args) users.set(argument, x);
  return users;
}

/** Gives each distinct constant one of the first registers, and lists their values. */
function placeConstants(constants: readonly Node[], registers: Registers): number[] {
  const owners = new Map<number, Node>();
  for (const constant of constants) {
    const owner = owners.get(constant.value);
    if (owner) {
      registers.share(constant, owner);
    } else {
      registers.take(constant);
      owners.set(constant.value, constant);
    }
  }
  return [...owners.keys()];
}

/** Compiles expressions into a program for assembly/evaluate/program.ts. */
export function compile(outputs: readonly Node[], options: CompileOptions = {}): ProgramRecord {
  const { batched = false, emits = [], given = new Map() } = options;
  const lowered = lower([...outputs, ...emits], given);
  const results = lowered.slice(0, outputs.length);
  const writes = lowered.slice(outputs.length).map((x, index) => make(Op.Emit, [x, node(index)]));
  const { scalars, points, sweeps } = schedule([...results, ...writes]);

  const capacity = batched ? Size.Batch : 1;
  const registers = new Registers(capacity);
  const constants = placeConstants(scalars.filter(isConstant), registers);
  const assembler = new Assembler(registers);
  assembler.part(scalars.filter((x) => !isConstant(x)));

  // What a sweep reads stays in place, as its code runs again for every block of rows.
  const kept = new Set([
    ...results,
    ...sweeps.flatMap(({ rows, tiles }) => [...rows, ...tiles].flatMap((x) => x.args)),
  ]);
  const lastOnPoints = lastUsers(points.flat());
  points.forEach((phase, index) => {
    assembler.part(phase, (argument, user) => !kept.has(argument) && lastOnPoints.get(argument) === user);
    if (index === sweeps.length) return;
    const { rows, tiles } = sweeps[index];
    for (const sum of tiles.filter(isReduction)) registers.take(sum);
    const last = lastUsers([...rows, ...tiles]);
    for (const part of [rows, tiles]) assembler.part(part, (x, user) => hasRow(x) && last.get(x) === user);
  });

  const { code, ends, calls } = assembler;
  return {
    capacity,
    outputs: results.map((result) => registers.of(result)),
    code,
    ends,
    registerBytes: registers.size,
    constants,
    calls,
  };
}
