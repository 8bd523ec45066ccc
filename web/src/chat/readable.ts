// Deskhand quotes screen text as JSON, so that a model takes it as data. People read it plainly.
import type { MessageInfo } from "../gateway/protocol";

const QUOTED = /"(?:[^"\\\n]|\\.)*"/g;
const IN_A_LINE: Record<string, string> = { "\\n": " ↵ ", "\\t": " ", '\\"': '"', "\\\\": "\\" };

/** Marks that are invisible, or that turn the text around, stay escaped. */
export const readableLine = (text: string) =>
  text.replace(QUOTED, (quoted) =>
    quoted.replace(/\\u003c|\\./g, (code) =>
      code === "\\u003c" ? "<" : (IN_A_LINE[code] ?? code),
    ),
  );

/** Typed text may be a password, so the Gateway sends only its length. */
export function stepLine({ summary = "", args }: MessageInfo) {
  const line = readableLine(summary);
  const count = args?.action === "type" && /^\((\d+) characters?\)$/.exec(String(args.text))?.[1];
  if (!count) return line;
  return line.replace(/^Typed\b/, `Typed ${count} character${count === "1" ? "" : "s"}`);
}

/** A reply keeps its lines and quotes as they are. */
export const readableReply = (text: string) =>
  text.replace(/\\u003c|\\./g, (code) => (code === "\\u003c" ? "<" : code));

/** For text that someone approves, where no mark may hide or reorder a part. */
export const withMarksShown = (text: string) =>
  text.replace(/\p{Cf}|[^\P{Cc}\n\t]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
