// The question, its options and the way to record, drawn around an answer of several lines. None of it is in the file,
// so none of it can get into the answer.

import { CodeLens, type DecorationOptions, Disposable, languages, Range, ThemeColor, window, workspace } from "vscode";
import type { AnswerBuffers } from "./answer-buffers";

export const RECORD_ANSWER = "devrites.recordAnswer";

const RECORD_KEY = process.platform === "darwin" ? "Cmd+Enter" : "Ctrl+Enter";
/** Up to 80 characters that end with a word, or else any 80. */
const WRAPPED_LINE = /\S.{0,79}(?= |$)|\S.{0,79}/gu;

export function showAnswerHelp(buffers: AnswerBuffers): Disposable {
  const style = window.createTextEditorDecorationType({});
  const draw = () => {
    for (const editor of window.visibleTextEditors) {
      const { document } = editor;
      const buffer = buffers.at(document.uri);
      if (buffer) {
        const { end } = document.lineAt(document.lineCount - 1).range;
        editor.setDecorations(style, linesBelow(new Range(end, end), buffer.help));
      }
    }
  };
  draw();
  return Disposable.from(
    style,
    window.onDidChangeVisibleTextEditors(draw),
    workspace.onDidChangeTextDocument(({ document }) => buffers.at(document.uri) && draw()),
    languages.registerCodeLensProvider("devrites-answer", {
      provideCodeLenses({ uri }) {
        const top = new Range(0, 0, 0, 0);
        const title = `$(check) Record this answer (${RECORD_KEY})`;
        return [
          new CodeLens(top, { title, command: RECORD_ANSWER, arguments: [uri] }),
          new CodeLens(top, { title: "Saving or closing only keeps a draft", command: "" }),
        ];
      },
    }),
  );
}

/** A decoration is one line, and follows the text. So each is moved down by the CSS that `textDecoration` lets through. */
function linesBelow(range: Range, paragraphs: string[]): DecorationOptions[] {
  const lines = paragraphs.flatMap((paragraph) => paragraph.replace(/\s+/g, " ").match(WRAPPED_LINE) ?? []);
  return lines.map((contentText, index) => {
    const textDecoration = `none; position: absolute; left: 0; top: ${(index + 2) * 100}%; pointer-events: none`;
    const color = new ThemeColor("editorCodeLens.foreground");
    return { range, renderOptions: { after: { contentText, color, textDecoration } } };
  });
}
