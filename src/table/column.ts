const BLOCK_LENGTH = 1 << 12;

/** Numbers in blocks, so that growing copies nothing. */
export class Column {
  private readonly blocks: Float64Array[] = [];
  /** For each block that has any, 1 where a value would differ with a decimal comma. */
  private readonly doubts = new Map<Float64Array, Uint8Array>();
  private length = 0;

  /** A doubtful value is given as it reads with a decimal point: 1.234 for "1.234", and 1234 for "1,234". */
  push(value: number, doubtful: boolean): void {
    const offset = this.length++ % BLOCK_LENGTH;
    if (offset === 0) this.blocks.push(new Float64Array(BLOCK_LENGTH));
    const block = this.blocks[this.blocks.length - 1];
    block[offset] = value;
    if (!doubtful) return;
    const flags = this.doubts.get(block) ?? new Uint8Array(BLOCK_LENGTH);
    flags[offset] = 1;
    this.doubts.set(block, flags);
  }

  /** Reads the doubtful values again with a decimal comma. Division rounds as parsing would. */
  useDecimalComma(): void {
    for (const [block, flags] of this.doubts) {
      block.forEach((value, i) => {
        if (flags[i]) block[i] = Math.abs(value) < 1000 ? Math.round(value * 1000) : value / 1000;
      });
    }
  }

  /** Gives up the blocks for one array. */
  take(): Float64Array {
    const values = new Float64Array(this.length);
    this.blocks.splice(0).forEach((block, i) => {
      values.set(block.subarray(0, this.length - i * BLOCK_LENGTH), i * BLOCK_LENGTH);
    });
    this.doubts.clear();
    return values;
  }
}
