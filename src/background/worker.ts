// The script of a thread that makes background calls.
import { serveCalls } from "./serve.js";

serveCalls();
