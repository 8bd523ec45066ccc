// Writes licences.txt, with the terms of each package that has code, styles or fonts in the bundle.
import { readdirSync, readFileSync } from "node:fs";
import type { Plugin } from "vite";

const read = (folder: string, file: string) => readFileSync(`${folder}/${file}`, "utf8").trim();

/** What noVNC's LICENSE.txt only points to. */
const novncTerms = (folder: string) => [
  ...["AUTHORS", "docs/LICENSE.MPL-2.0", "vendor/pako/LICENSE"].map((file) => read(folder, file)),
  read(folder, "core/crypto/des.js").split(/(?<=\*\/)/, 1)[0],
];

function notice(folder: string) {
  const { name, version, license, repository } = JSON.parse(read(folder, "package.json"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  if (!files.length) throw new Error(`${name} is in the bundle, and has no licence text.`);
  return [
    `${"=".repeat(80)}\n${name} ${version} (${license})\nSource: ${repository?.url ?? repository}`,
    ...files.map((file) => read(folder, file)),
    ...(name === "@novnc/novnc" ? novncTerms(folder) : []),
  ].join("\n\n");
}

export const licences: Plugin = {
  name: "licences",
  generateBundle(_, bundle) {
    const folders = Object.values(bundle)
      .flatMap((file) => (file.type === "chunk" ? file.moduleIds : []))
      .flatMap((id) => id.match(/\/.*\/node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
    const notices = [...new Set(folders)].sort().map(notice);
    const source = `The Control UI holds these packages, unmodified.\n\n${notices.join("\n\n")}\n`;
    this.emitFile({ type: "asset", fileName: "licences.txt", source });
  },
};
