/** Frees everything on the heap. Tables that must outlive a call lie in static memory. */
export function reset(): void {
  __reset();
}
