// Each colour's dots have a shape of their own, for print and for those who cannot tell the colours apart.
import { COLORS } from "./subplot.js";

/** The corners of a regular polygon with the area of a circle of radius 1. */
function polygon(corners: number, turn: number): number[][] {
  const angle = (2 * Math.PI) / corners;
  const radius = Math.sqrt(angle / Math.sin(angle));
  return Array.from({ length: corners }, (_, k) => [
    radius * Math.sin((k + turn) * angle),
    -radius * Math.cos((k + turn) * angle),
  ]);
}

const SHAPES = [undefined, polygon(4, 0.5), polygon(3, 0), polygon(4, 0), polygon(3, 0.5), polygon(5, 0)];

/** None for a circle. */
export const cornersOf = (color: string, radius: number): number[][] | undefined =>
  SHAPES[COLORS.indexOf(color)]?.map((corner) => corner.map((place) => radius * place));
