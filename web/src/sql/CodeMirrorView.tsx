import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeCompletion,
  insertBracket,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import {
  type Command,
  EditorView,
  keymap,
  lineNumbers,
  placeholder as hint,
} from "@codemirror/view";
import {
  type CSSProperties,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from "react";

import { styleNonce } from "../app/page";
import type { CodeEditorProps } from "./CodeEditor";
import { highlighting, theme } from "./editorTheme";
import { duckdbSql } from "./sqlDialect";

/** Left to Chromium, typing over coloured text makes an inline style, which the policy forbids. */
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const selection = getSelection();
    if (inputType !== "insertText" || !data || selection?.type !== "Range") return false;
    if (view.state.readOnly) return true;
    // A selection that a tool has only just made has yet to reach the editor.
    if (view.state.selection.main.empty) {
      const target = selection.getRangeAt(0);
      const anchor = view.posAtDOM(target.startContainer, target.startOffset);
      const head = view.posAtDOM(target.endContainer, target.endOffset);
      view.dispatch({ selection: { anchor, head } });
    }
    const { state } = view;
    view.dispatch(
      insertBracket(state, data) ??
        state.update(state.replaceSelection(data), { userEvent: "input.type" }),
    );
    return true;
  },
});

function basics(onChange: (value: string) => void, onRun: Command): Extension {
  return [
    EditorView.cspNonce.of(styleNonce),
    EditorView.lineWrapping,
    EditorView.updateListener.of((update) => {
      if (update.docChanged) onChange(update.state.doc.toString());
    }),
    // With no completion on offer, Tab falls through to the browser.
    keymap.of([
      { key: "Mod-Enter", run: onRun },
      { key: "Tab", run: acceptCompletion },
      ...defaultKeymap,
      ...historyKeymap,
    ]),
    autocompletion({ icons: false }),
    bracketMatching(),
    closeBrackets(),
    history(),
    indentOnInput(),
    lineNumbers(),
    syntaxHighlighting(highlighting),
    theme,
    typingOverSelection,
  ];
}

export default function CodeMirrorView(props: CodeEditorProps): ReactNode {
  const { language, label, value, readOnly = false, tables, defaultTable, placeholder } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const [settings] = useState(() => new Compartment());

  const firstValue = useEffectEvent(() => value);
  const changed = useEffectEvent((text: string) => {
    // CodeMirror turns every line end into \n, which is no change of the person's.
    if (text !== value.replace(/\r\n?/g, "\n")) props.onChange?.(text);
  });
  const run = useEffectEvent((editor: EditorView) => {
    closeCompletion(editor);
    props.onRun?.();
    return props.onRun !== undefined;
  });

  useEffect(() => {
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: firstValue(),
      extensions: [basics(changed, run), settings.of([])],
    });
    view.current = editor;
    return () => {
      editor.destroy();
    };
  }, [settings]);

  useEffect(() => {
    const languages = { json, python, sql: () => duckdbSql(tables, defaultTable) };
    view.current?.dispatch({
      effects: settings.reconfigure([
        languages[language](),
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        placeholder ? hint(placeholder) : [],
      ]),
    });
  }, [settings, language, label, readOnly, tables, defaultTable, placeholder]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.doc.toString() === value) return;
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: value } });
  }, [value]);

  const heights = {
    "--editor-min-height": `${String(props.minHeight)}px`,
    "--editor-max-height": `${String(props.maxHeight)}px`,
  };
  return <div ref={parent} style={heights as CSSProperties} />;
}
