// Starts `numbafix server` from the Python environment that is selected in VS Code,
// or from the path where the Python extension is absent.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;
let restarting = Promise.resolve();

async function activate(context) {
  const environments = (await vscode.extensions.getExtension("ms-python.python")?.activate())?.environments;
  const log = vscode.window.createOutputChannel("numbafix");
  const restart = () => (restarting = restarting.then(() => start(environments, log)));
  environments?.onDidChangeActiveEnvironmentPath(restart, undefined, context.subscriptions);
  context.subscriptions.push(
    log,
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("numbafix") && restart()),
    vscode.commands.registerCommand("numbafix.restart", restart),
    vscode.commands.registerTextEditorCommand("numbafix.verifyFile", (editor) => {
      vscode.commands.executeCommand("numbafix.verify", editor.document.uri.toString());
    }),
  );
  await restart();
}

async function start(environments, log) {
  await deactivate();
  const settings = vscode.workspace.getConfiguration("numbafix");
  const selected = environments?.getActiveEnvironmentPath();
  const python = (await environments?.resolveEnvironment(selected))?.executable.uri?.fsPath;
  // -P keeps the workspace's own files from being imported in place of numbafix's libraries.
  const server =
    python && !settings.get("path")
      ? { command: python, args: ["-P", "-m", "numbafix", "server"] }
      : { command: settings.get("path") || "numbafix", args: ["server"] };
  client = new LanguageClient("numbafix", server, {
    documentSelector: ["file", "untitled", "vscode-notebook-cell"].map((scheme) => ({ scheme, language: "python" })),
    initializationOptions: { numbafix: { python, run: settings.get("run") } },
    outputChannel: log,
  });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `numbafix did not start with ${server.command}. Install it in that environment, or set numbafix.path.`,
    );
  }
}

async function deactivate() {
  const stopping = client;
  client = undefined;
  await stopping?.stop().catch(() => {}); // One that never started cannot be stopped.
}

module.exports = { activate, deactivate };
