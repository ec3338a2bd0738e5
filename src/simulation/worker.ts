// The script of a thread that simulates.
import { adoptKernel, kernelModule } from "../kernel/instance.js";
import { serve } from "../threads/serve.js";
import { type Batch, compute } from "./batch.js";

serve((batch: Batch) => {
  try {
    return compute(batch);
  } finally {
    if (batch.isolated) adoptKernel(kernelModule());
  }
});
