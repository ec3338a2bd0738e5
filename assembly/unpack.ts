// A module of its own, which restores the kernel from the text that .build/kernel-text.js writes. That text is a
// fifth smaller than gzip makes the kernel. Decoding follows Pavlov's specification of LZMA, with lc 3, lp 0 and pb 2.

/** Where the caller puts the text, and where the parts and then the kernel are written. */
export const TEXT: usize = 0x10000;
const PARTS: usize = 0x80000;
export const KERNEL: usize = 0x140000;

/** Where each kind of probability starts in their table, which lies at address 0 and holds each less ½. */
enum Odds {
  IsMatch = 0,
  IsLong = 48,
  IsRepeat = 96,
  Align = 144,
  Slot = 160,
  Near = 416,
  Length = 544,
  RepeatLength = 1056,
  Literal = 1568,
}

let next = TEXT;
let digits: u32 = 0;
let digitBits: i32 = 0;
let range: u32 = 1;
let code: u32 = 0;

/** Takes in one byte, from characters of six bits each. */
function shift(): void {
  for (; digitBits < 8; digitBits += 6) {
    const character = u32(load<u8>(next++));
    digits = (digits << 6) | (character - (character > 96 ? 40 : 35));
  }
  digitBits -= 8;
  range <<= 8;
  code = (code << 8) | ((digits >> digitBits) & 255);
}

function bit(odds: i32): i32 {
  if (range < 1 << 24) shift();
  const chance = load<i32>(odds << 2) + 1024;
  const bound = (range >> 11) * chance;
  const isOne = code >= bound;
  store<i32>(odds << 2, chance - 1024 + (isOne ? -(chance >> 5) : (2048 - chance) >> 5));
  range = isOne ? range - bound : bound;
  code -= isOne ? bound : 0;
  return i32(isOne);
}

function evenBit(): i32 {
  if (range < 1 << 24) shift();
  range >>= 1;
  const isOne = code >= range;
  code -= isOne ? range : 0;
  return i32(isOne);
}

function highFirst(odds: i32, bits: i32): i32 {
  let node = 1;
  while (node < 1 << bits) node = 2 * node + bit(odds + node);
  return node - (1 << bits);
}

function lowFirst(odds: i32, bits: i32): i32 {
  const value = highFirst(odds, bits);
  let reversed = 0;
  for (let k = 0; k < bits; k++) reversed = 2 * reversed + ((value >> k) & 1);
  return reversed;
}

/** A match's length, less 2. */
function length(odds: i32, phase: i32): i32 {
  if (!bit(odds)) return highFirst(odds + 8 + 8 * phase, 3);
  return bit(odds + 1) ? 16 + highFirst(odds + 256, 8) : 8 + highFirst(odds + 40 + 8 * phase, 3);
}

/** A match's distance, less 1. */
function distance(length: i32): i32 {
  const slot = highFirst(Odds.Slot + 64 * min(length, 3), 6);
  if (slot < 4) return slot;
  const bits = (slot >> 1) - 1;
  let value = (2 | (slot & 1)) << bits;
  if (slot < 14) return value + lowFirst(Odds.Near + value - slot, bits);
  for (let k = bits - 1; k >= 4; k--) value += evenBit() << k;
  return value + lowFirst(Odds.Align, 4);
}

/** After a match, the byte that would have continued it is context until a bit differs from it. */
function literal(previous: i32, expected: i32, follows: i32): i32 {
  let node = 1;
  for (let k = 7; k >= 0; k--) {
    const guess = (expected >> k) & 1;
    const found = bit(Odds.Literal + 768 * (previous >> 5) + 256 * follows * (1 + guess) + node);
    node = 2 * node + found;
    follows &= i32(found === guess);
  }
  return node;
}

/** Decodes the parts, which begin with their length. */
function decode(): void {
  for (let k = 0; k < 5; k++) shift();
  range = u32.MAX_VALUE;
  // The last four distances, less 1.
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let state = 0;
  for (let at = PARTS; at < PARTS + max(4, load<u32>(PARTS)); ) {
    const phase = i32(at & 3);
    const follows = state >= 7;
    if (!bit(Odds.IsMatch + 4 * state + phase)) {
      store<u8>(at, literal(load<u8>(at - 1), load<u8>(at - first - 1), i32(follows)));
      at++;
      state = state < 4 ? 0 : state < 10 ? state - 3 : state - 6;
      continue;
    }
    let count = 1;
    const kinds = Odds.IsRepeat + 4 * state;
    const isRepeat = bit(kinds);
    const rank = isRepeat ? (bit(kinds + 1) ? (bit(kinds + 2) ? 2 + bit(kinds + 3) : 1) : 0) : 3;
    if (rank === 0 && !bit(Odds.IsLong + 4 * state + phase)) state = follows ? 11 : 9;
    else {
      count = 2 + length(isRepeat ? Odds.RepeatLength : Odds.Length, phase);
      const chosen = !isRepeat ? distance(count - 2) : rank > 1 ? (rank > 2 ? fourth : third) : rank ? second : first;
      if (rank > 2) fourth = third;
      if (rank > 1) third = second;
      if (rank > 0) second = first;
      first = chosen;
      state = (follows ? 10 : 7) + isRepeat;
    }
    for (; count > 0; count--, at++) store<u8>(at, load<u8>(at - first - 1));
  }
}

/** Moves `count` bytes from a part, whose place is kept in the header, to `at`. */
function take(part: i32, count: i32, at: usize): usize {
  const place = PARTS + 4 + 4 * part;
  for (; count > 0; count--) {
    store<u8>(at++, load<u8>(PARTS + load<u32>(place)));
    store<u32>(place, load<u32>(place) + 1);
  }
  return at;
}

/** Gives the kernel's length. */
export function unpack(): u32 {
  decode();
  const size = load<u32>(PARTS) - 272;
  for (let at = KERNEL; at < KERNEL + size; ) {
    at = take(0, 1, at);
    const rule = i32(load<u8>(PARTS + 16 + load<u8>(at - 1)));
    at = take(rule & 3, rule >> 2, at);
  }
  return size;
}
