const BLOCK_LENGTH = 1 << 12;

/** Numbers in blocks, so that growing copies nothing. They start short, for a file of many columns and few rows. */
export class Column {
  private readonly blocks: Float64Array[] = [];
  /** For each block that has any, 1 where a value would differ with a decimal comma. */
  private readonly doubts = new Map<Float64Array, Uint8Array>();
  private length = 0;
  /** The places left in the last block. */
  private room = 0;

  /** A doubtful value is given as it reads with a decimal point: 1.234 for "1.234", and 1234 for "1,234". */
  push(value: number, doubtful: boolean): void {
    if (this.room === 0) {
      this.room = Math.min(BLOCK_LENGTH, this.length + 16);
      this.blocks.push(new Float64Array(this.room));
    }
    const block = this.blocks[this.blocks.length - 1];
    const offset = block.length - this.room--;
    this.length++;
    block[offset] = value;
    if (!doubtful) return;
    const flags = this.doubts.get(block) ?? new Uint8Array(block.length);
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
    let start = 0;
    for (const block of this.blocks.splice(0)) {
      values.set(block.subarray(0, this.length - start), start);
      start += block.length;
    }
    this.doubts.clear();
    return values;
  }
}
