import { AsymbayesError } from "../../errors.js";
import { model as modelOf } from "../../model/model.js";
import { describeRoles } from "../../text/roles.js";
import { type AnalysisName, FORMS } from "../setup/forms.js";
import type { Setup } from "../setup/setup.js";
import { type Observed, type Options, readData, readFields } from "./inputs.js";
import type { Analysis, Picture, View } from "./job.js";
import { ON_DATA } from "./on-data.js";
import { ON_TRUTH } from "./on-truth.js";
import { render, renderPicture, type ShownPicture, type Update } from "./render.js";

const ANALYSES: Record<AnalysisName, Analysis> = { ...ON_TRUTH, ...ON_DATA };

/** Milliseconds from the end of one update to the next, so that drawing takes little of the time. */
const PAUSE = 150;

export interface News extends Update {
  readonly note?: string;
  /** How the model was read, once the data is there. */
  readonly roles?: string;
  /** The run has ended, and with `error` it has failed. */
  readonly isLast?: boolean;
  readonly error?: string;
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
  async run(setup: Setup, file: Blob | undefined, width: number, listener: (news: News) => void): Promise<void> {
    [this.picture, this.width] = [undefined, width];
    let [pending, sent]: [View, number] = [{}, -Infinity];
    const show = (view: View, urgent = false): void => {
      pending = { ...pending, ...view };
      this.picture = view.picture ?? this.picture;
      if (!urgent && performance.now() - sent < PAUSE) return;
      listener(render(pending, this.width));
      [pending, sent] = [{}, performance.now()];
    };
    const note = (message: string): void => listener({ note: message });

    let error: string | undefined;
    try {
      const model = modelOf(setup.model ?? "");
      const { fields, takesData } = FORMS[setup.analysis];
      const typed: Omit<Options, "counts"> = readFields(setup, fields, model);
      const {
        data = {},
        rowCount,
        ...counted
      }: Partial<Observed> = takesData ? await readData(setup, file, model, typed.prices, note) : {};
      if (takesData) listener({ roles: describeRoles(model, data) });
      const showCounted = (view: View, urgent?: boolean): void =>
        show(view.table ? { ...view, table: { ...view.table, rowCount } } : view, urgent);
      await ANALYSES[setup.analysis]({ model, options: { ...typed, ...counted }, data, show: showCounted, note });
    } catch (failure) {
      if (!(failure instanceof AsymbayesError)) throw failure;
      error = failure.message;
    }
    listener({ ...render(pending, this.width), isLast: true, error });
  }
}
