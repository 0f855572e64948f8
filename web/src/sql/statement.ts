// What the app must know of a statement before it sends it. The server does the real parsing.

export type Engine = "embedded" | "trino";

/** A statement with its parameters, and the dataset for which the word `dataset` stands. */
export interface Statement {
  sql: string;
  param?: string[];
  dataset?: string;
  engine?: Engine;
}

// Comments and quoted text come first, so that what they hold is never taken for a word.
const TOKEN =
  /--.*|\/\*[^]*?\*\/|\be'(?:[^'\\]|\\[^])*'|'[^']*'|"[^"]*"|\$([a-z_]*)\$[^]*?\$\1\$|\w+|[();]/gi;
const EDIT_VERB = /^(insert|update|delete|merge)$/i;
const QUERY_VERB = /^(select|from|values|pivot|unpivot)$/i;

/** Whether its verb, past any WITH, changes rows. */
export function isEdit(sql: string): boolean {
  let depth = 0;
  for (const [token] of sql.matchAll(TOKEN)) {
    if (token === "(") depth += 1;
    if (token === ")") depth -= 1;
    if (depth > 0) continue;
    if (EDIT_VERB.test(token)) return true;
    if (QUERY_VERB.test(token)) return false;
  }
  return false;
}

/** In brackets, where neither a closing semicolon nor a closing comment can break it. */
export function asSubquery(sql: string): string {
  return `(${sql.replace(TOKEN, (token) => (token === ";" ? "" : token))}\n)`;
}
