/** Views of a scanner's memory. Growth detaches them, so they are not to be kept. */
export class Memory {
  bytes!: Buffer;
  cells!: Int32Array;
  view!: DataView;
  private readonly memory: WebAssembly.Memory;

  constructor(memory: WebAssembly.Memory) {
    this.memory = memory;
    this.attach();
  }

  /** To be called whenever the scanner may have grown its memory. */
  refresh(): void {
    if (this.cells.length === 0) this.attach();
  }

  growTo(size: number): void {
    if (size <= this.bytes.length) return;
    // Each growth may set off a garbage collection, and pages cost nothing until they are touched.
    const generous = size + Math.min(size, 2 ** 28);
    this.memory.grow(Math.ceil((generous - this.bytes.length) / 65536));
    this.attach();
  }

  get(address: number): number {
    return this.cells[address >> 2]!;
  }

  set(address: number, value: number): void {
    this.cells[address >> 2] = value;
  }

  private attach(): void {
    const { buffer } = this.memory;
    this.bytes = Buffer.from(buffer);
    this.cells = new Int32Array(buffer);
    this.view = new DataView(buffer);
  }
}
