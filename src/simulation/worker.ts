// The script of a thread that runs replicates. It needs only the kernel, so it is small.
import { serve } from "../threads/serve.js";
import { compute } from "./batch.js";

serve(compute);
