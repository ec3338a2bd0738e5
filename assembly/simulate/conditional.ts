import { addressOf, doubles } from "../arrays";
import { Program } from "../evaluate/program";
import { LawRecord, ProgramRecord } from "../generated/jobs";
import { Law } from "../quadrature/law";
import { readSubroutine } from "../subroutines";
import { Tape } from "../tape";

/**
 * The rules of a law at `count` sets of arguments, which lie one after another at `given`. `tabulator` emits the guide
 * and the value at a rule's nodes. For each rule this lists the log of the law's mass and the number of nodes, and then
 * each node's weight, guide and value.
 */
export function conditionalRules(record: usize, tabulator: usize, given: usize, count: i32): f64[] {
  const lawRecord = LawRecord.read(new Tape(record));
  const law = new Law(lawRecord, lawRecord.leaves, readSubroutine);
  const rule = law.rule;
  const program = new Program(ProgramRecord.read(new Tape(tabulator)), law.arguments, rule, readSubroutine);
  const tape = new Tape(given);
  const rules: f64[] = [];
  let emitted = doubles(0);
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < law.arity; k++) law.arguments[k] = tape.double();
    law.run();
    rules.push(law.result(0));
    rules.push(rule.count);
    if (rule.count === 0) continue;
    if (emitted.length < 2 * rule.count) emitted = doubles(4 * rule.count);
    program.emitted = addressOf(emitted);
    program.refresh();
    program.run(law.arguments, 1);
    for (let j = 0; j < rule.count; j++) {
      rules.push(rule.weightOf(j));
      rules.push(emitted[j]);
      rules.push(emitted[rule.count + j]);
    }
  }
  return rules;
}
