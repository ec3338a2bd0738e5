// A setup as the fragment of a link: "v1.", its JSON in base64url, "." and the CRC-32 of that base64.
import CRC32 from "crc-32";
import { AsymbayesError } from "../../errors.js";
import { readSetup, type Setup } from "./setup.js";

/** Characters in a fragment. Every browser takes an address of this length. */
export const LONGEST_LINK = 30_000;

const checksum = (text: string): string => (CRC32.bstr(text) >>> 0).toString(16).padStart(8, "0");

const damaged = (): AsymbayesError =>
  new AsymbayesError("DATA", "The link is damaged, or was cut short. Ask for it again, and copy all of it.");

function checkLength(length: number): void {
  if (length <= LONGEST_LINK) return;
  const advice = "Shorten the model, or pass the data on as a file";
  throw new AsymbayesError("LIMIT", `A link can have at most ${LONGEST_LINK} characters. ${advice}.`);
}

export function toLink(setup: Setup): string {
  const bytes = new TextEncoder().encode(JSON.stringify(setup));
  checkLength(bytes.length);
  const body = btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
  const link = `v1.${body}.${checksum(body)}`;
  checkLength(link.length);
  return link;
}

function decode(body: string): unknown {
  try {
    const bytes = Uint8Array.from(atob(body.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    throw damaged();
  }
}

export function fromLink(link: string): Setup {
  checkLength(link.length);
  const version = /^v(\d{1,3})\./.exec(link)?.[1];
  if (version !== undefined && version !== "1") {
    throw new AsymbayesError("DATA", `The link is of version ${version}, and this lab reads version 1. Update it.`);
  }
  const [, body, sum] = /^v1\.([\w-]+)\.([\da-f]{8})$/.exec(link) ?? [];
  if (!body || sum !== checksum(body)) throw damaged();
  return readSetup(decode(body));
}
