/** An address in the kernel's memory. It is valid until the end of the `withKernel` call that made it. */
export type Pointer = number;
