const LEADING_FLAGS = /^\(\?([ims]+)\)/;
/** An escape, a whole character class, or one of the few forms that JavaScript reads in another way. */
const TOKEN = /\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?P<|\(\?P=\w+\)|\{,\d+\}|[.^$]/gs;
const START = "(?<![^])";
const END = "(?![^])";

/** A pattern of Python's `re` as a RegExp. It throws a SyntaxError on what JavaScript lacks. */
export function pythonPattern(pattern: string): RegExp {
  const [prefix = "", flags = ""] = LEADING_FLAGS.exec(pattern) ?? [];
  const forms = new Map([
    ["\\A", START],
    ["\\Z", END],
    ["\\a", "\\x07"],
    ["(?P<", "(?<"],
    // Only \n ends a line in Python, and `$` also matches before one that ends the text.
    [".", flags.includes("s") ? "[^]" : "[^\\n]"],
    ["^", flags.includes("m") ? "(?<![^\\n])" : "^"],
    ["$", flags.includes("m") ? "(?![^\\n])" : `(?=\\n?${END})`],
  ]);
  const translated = (token: string): string =>
    forms.get(token) ??
    token
      .replace(/^(\[\^?)\]/, "$1\\]")
      .replace(/^\(\?P=(\w+)\)/, "\\k<$1>")
      .replace(/^\{,/, "{0,");
  return new RegExp(pattern.slice(prefix.length).replace(TOKEN, translated), flags.includes("i") ? "i" : "");
}
