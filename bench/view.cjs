// Runs the extension's own code for the DevRites view, on the text of a status from stdin. VS Code is a stand-in that
// draws nothing. Prints the median seconds of each step as JSON.

const { readFileSync } = require("node:fs");
const { join } = require("node:path");

const extension = join(__dirname, "../editors/vscode");
const { buildSync } = require(join(extension, "node_modules/esbuild"));

const SAMPLES = 21;

class Uri {
  static parse = (text) => Object.assign(new Uri(), { path: decodeURIComponent(new URL(text).pathname) });
  with = ({ path = this.path }) => Object.assign(new Uri(), { path });
  get fsPath() {
    return this.path;
  }
}

let provider;
const vscode = {
  Uri,
  ThemeColor: class {},
  ThemeIcon: class {},
  Range: class {},
  TreeItem: class {},
  EventEmitter: class {},
  TreeItemCollapsibleState: { None: 0, Collapsed: 1, Expanded: 2 },
  Disposable: { from: (...parts) => parts.at(-1) },
  window: {
    createTreeView: (_, { treeDataProvider }) => {
      provider = treeDataProvider;
      return { onDidChangeVisibility: () => {} };
    },
  },
};

function load() {
  const contents = 'export * from "./view"; export * from "./status"; export * from "./moves";';
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: join(extension, "src") },
    alias: { "vscode-languageclient/node": "vscode-languageserver-protocol" },
    absWorkingDir: extension,
    external: ["vscode"],
    bundle: true,
    platform: "node",
    write: false,
  });
  const loaded = { exports: {} };
  const requireHere = (name) => (name === "vscode" ? vscode : require(name));
  new Function("module", "require", outputFiles[0].text)(loaded, requireHere);
  return loaded.exports;
}

function medianSeconds(step) {
  const times = Array.from({ length: SAMPLES }, () => {
    const started = performance.now();
    step();
    return (performance.now() - started) / 1000;
  });
  return times.sort((a, b) => a - b)[SAMPLES >> 1];
}

const { applyChange, createView, Moves, NO_STATUS } = load();
const text = readFileSync(0, "utf8");
const server = { status: applyChange(NO_STATUS, JSON.parse(text)), onDidChange: () => {} };
const reviewing = { review: { items: [], count: 0, gaps: [] }, agreed: [], onDidChange: () => {} };
const view = createView(server, reviewing, new Moves());
const { workspaces, inbox } = server.status;
const change = { partial: true, workspaces: workspaces.slice(-1), inbox: { ...inbox, items: [] } };
if (provider.getChildren().length !== workspaces.length) {
  throw new Error("the view should have a row for each workspace");
}
const times = {
  "taking in the whole status": medianSeconds(() => applyChange(NO_STATUS, JSON.parse(text))),
  "taking in one workspace's change": medianSeconds(() => applyChange(server.status, change)),
  "making the rows": medianSeconds(() => provider.getChildren().map(provider.getTreeItem)),
};
view.dispose();
console.log(JSON.stringify(times));
