// The peers are installed only for a race, so the compiler is not to look for them.
declare module "@stdlib/*";
declare module "d3-random";
declare module "jstat";
