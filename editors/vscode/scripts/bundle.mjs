// Bundles the extension and its webview into out/.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const absWorkingDir = fileURLToPath(new URL("..", import.meta.url));
const shared = { absWorkingDir, bundle: true, minify: true, outdir: "out", target: "es2022" };

await build({ ...shared, entryPoints: { extension: "src/extension.ts" }, platform: "node", external: ["vscode"] });
await build({ ...shared, entryPoints: [{ in: "webview/main.ts", out: "preview" }, { in: "webview/style.css", out: "preview" }] });
