import { AsymbayesError } from "../../errors.js";
import { describeRoles } from "../../text/roles.js";
import { type AnalysisName, FORMS } from "../setup/forms.js";
import type { Setup } from "../setup/setup.js";
import { lookAt, type Observed, readData } from "./data.js";
import { type Inputs, readInputs } from "./inputs.js";
import type { Analysis, Job, Picture, View } from "./job.js";
import { ON_DATA } from "./on-data.js";
import { ON_TRUTH } from "./on-truth.js";
import { render, renderPicture, renderTable, type ShownPicture, type ShownTable, type Update } from "./render.js";
import { forReading } from "./wording.js";

const ANALYSES: Record<AnalysisName, Analysis> = { ...ON_TRUTH, ...ON_DATA };

/** Milliseconds from the end of one update to the next, so that drawing takes little of the time. */
const PAUSE = 150;

export interface News extends Update {
  readonly note?: string;
  /** Whether the note is of a part of the result that could not be found. */
  readonly isMiss?: boolean;
  /** A look at the data, and how each model was read. */
  readonly data?: ShownTable;
  readonly roles?: readonly string[];
  /** The run has ended, and with `error` it has failed. */
  readonly isLast?: boolean;
  readonly error?: string;
}

type Listener = (news: News) => void;

/** The words of a job, which go out at once. */
function voiceOf(listener: Listener): Pick<Job, "begin" | "note" | "miss"> {
  const told = new Set<string>();
  const tell = (note: string, isMiss?: boolean): void => {
    if (!told.has(note)) listener({ note, isMiss });
    told.add(note);
  };
  return {
    begin(step) {
      listener({ step });
      let percent = 0;
      return (fraction) => {
        if (100 * fraction < percent + 1) return;
        percent = Math.floor(100 * fraction);
        listener({ step, fraction });
      };
    },
    note: (message) => tell(message),
    miss: (where, { message }) => tell(where ? `${where}: ${message}` : message, true),
  };
}

async function observe(setup: Setup, file: Blob | undefined, inputs: Inputs, listener: Listener): Promise<Observed> {
  const { models } = inputs;
  listener({ step: "Reading the data" });
  const observed = await readData(setup, file, inputs, (note) => listener({ note }));
  listener({
    data: renderTable(lookAt(observed, setup, models)),
    roles: models.map((each, k) => (models.length > 1 ? `Model ${k + 1}. ` : "") + describeRoles(each, observed.data)),
    step: "Integrating",
  });
  return observed;
}

async function analyse(setup: Setup, file: Blob | undefined, send: Job["show"], listener: Listener): Promise<void> {
  const inputs = readInputs(setup);
  const observed = FORMS[setup.analysis].takesData && (await observe(setup, file, inputs, listener));
  const { data = {}, counts, rowCount } = observed ?? {};
  const options = counts ? { ...inputs.options, counts } : inputs.options;
  function show({ table, worded = table, ...rest }: View, urgent?: boolean): void {
    if (!table || !worded) send(rest, urgent);
    else
      send(
        { ...rest, table: { ...table, rowCount }, worded: forReading({ ...worded, rowCount }, options.tolerance) },
        urgent,
      );
  }
  await ANALYSES[setup.analysis]({ ...inputs, ...voiceOf(listener), model: inputs.models[0], options, data, show });
}

/** Runs setups, and keeps the last picture. */
export class Session {
  private picture?: Picture;
  private width = 640;

  /** Sets the width of pictures, and draws the last one anew. */
  resize(width: number): ShownPicture | undefined {
    this.width = width;
    return this.picture && renderPicture(this.picture, width);
  }

  /** What was shown before an error still goes out. */
  async run(setup: Setup, file: Blob | undefined, width: number, listener: Listener): Promise<void> {
    [this.picture, this.width] = [undefined, width];
    let [pending, sent]: [View, number] = [{}, -Infinity];
    const show = (view: View, urgent = false): void => {
      pending = { ...pending, preview: undefined, estimate: undefined, ...view };
      this.picture = view.picture ?? this.picture;
      if (!urgent && performance.now() - sent < PAUSE) return;
      listener(render(pending, this.width));
      [pending, sent] = [{}, performance.now()];
    };

    let error: string | undefined;
    try {
      await analyse(setup, file, show, listener);
    } catch (failure) {
      if (!(failure instanceof AsymbayesError)) throw failure;
      error = failure.message;
    }
    listener({ ...render({ ...pending, preview: undefined }, this.width), isLast: true, error });
  }
}
