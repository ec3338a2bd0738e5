import { Session } from "../../src/lab/worker/session.js";

/** Runs a setup as the page's worker does. Gives all the news, and what the page would show at the end. */
export async function runSetup(setup, file) {
  const news = [];
  await new Session().run(setup, file, 640, (each) => news.push(each));
  const last = (part) => news.findLast((each) => each[part])?.[part];
  return {
    news,
    table: last("table"),
    data: last("data"),
    error: last("error"),
    notes: news.flatMap(({ note }) => note ?? []),
    csv: await last("csv")?.text(),
    svg: await last("picture")?.svg.text(),
  };
}
