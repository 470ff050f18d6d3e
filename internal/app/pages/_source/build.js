// Bundles each page into ../built, with the licences of the libraries that the bundles hold.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: { workbench: "workbench/main.tsx", report: "report/main.tsx" },
  outdir: "../built",
  bundle: true,
  minify: true,
  lineLimit: 400,
  target: "es2022",
  legalComments: "none",
  metafile: true,
});

const libraries = Object.values(metafile.outputs)
  .flatMap((output) => Object.keys(output.inputs))
  .flatMap((path) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []);
const notices = [...new Set(libraries)].sort().map((name) => {
  const folder = `node_modules/${name}`;
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  return `\n==== ${name}\n\n${readFileSync(`${folder}/${licence}`, "utf8")}`;
});
writeFileSync("../built/NOTICES", notices.join(""));
