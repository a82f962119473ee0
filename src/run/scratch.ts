/** Zeroed arrays that last until `clear`. Reusing one buffer keeps them in the cache and spares the collector. */
export class Scratch {
  private bytes = new Uint8Array(2048);
  private used = 0;

  floats(length: number): Float64Array {
    const offset = this.take(8 * length);
    return new Float64Array(this.bytes.buffer, offset, length);
  }

  integers(length: number): Int32Array {
    const offset = this.take(4 * length);
    return new Int32Array(this.bytes.buffer, offset, length);
  }

  clear(): this {
    this.bytes.fill(0, 0, this.used);
    this.used = 0;
    return this;
  }

  /** Arrays that were handed out keep the old buffer alive. */
  private take(byteCount: number): number {
    const aligned = 8 * Math.ceil(byteCount / 8);
    if (this.used + aligned > this.bytes.length) {
      this.bytes = new Uint8Array(2 * (this.bytes.length + aligned));
      this.used = 0;
    }
    this.used += aligned;
    return this.used - aligned;
  }
}
