const compiled = new Map<string, RegExp>();

/** A spec's regular expression. Python's leading flags, as in `(?s)`, and its `(?P<name>…)` work too. */
export function compilePattern(pattern: string): RegExp {
  let expression = compiled.get(pattern);
  if (!expression) {
    const [prefix = "", flags = ""] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
    expression = new RegExp(pattern.slice(prefix.length).replaceAll("(?P<", "(?<"), flags);
    compiled.set(pattern, expression);
  }
  return expression;
}
