"""Writes formula-vectors.jsonl from Python's own evaluation: python3 formula-vectors.py > formula-vectors.jsonl

The first line lists the records. Each other line is a formula and its value on each record, or null where Python
raises an error or gives no finite real number. Optional arguments: a seed, and the number of random formulas.
"""
import ast
import json
import math
import random
import re
import sys
import warnings

SEED, COUNT = map(int, sys.argv[1:] or (7, 500))
random.seed(SEED)
warnings.simplefilter("ignore")

RECORDS = [
    {"a": 3, "b": 0, "c": -2.5, "flag": True, "kind": "x y", "info": {"n": 7, "l": [1, -4]}},
    {"a": -7, "b": 2, "c": 0.1, "flag": False, "kind": "", "info": {"n": 0, "l": [0.5]}},
    {"a": 0, "b": -1, "flag": True, "kind": "\U0001f642", "info": {"n": -3, "l": []}},
]
for record in RECORDS:
    record.update(none=None, digits="1e3")
FUNCTIONS = {name: getattr(math, name) for name in ("exp", "log", "sqrt", "tanh")}
FUNCTIONS.update(math=math, re=re, clip=lambda x, low, high: min(max(x, low), high))

WRITTEN = r"""
-2 ** 2 ; 2 ** -1 ** 2 ; 2 ** 3 ** 2 ; (-8) ** (1 / 3) ; b ** -1 ; (1 / b) ** 0 ; 1 ** 1e999 ; 2.0 ** 2000
1 // 0.1 ; 1 % 0.1 ; -7 // 2 ; 7 // -2 ; -7 % a ; 7 % -a ; 1 - a // 2 ; 1 - a % 2 ; 1 - -a ; 1 - (a - b) ; -1 // 1e999
not a and b ; a and not b or c ; not a < b ; not not a ; not a if b else c ; 1 < a < 2 ; (1 < a) < 2 ; 1 < 0 < 1 / b
1_000 ; 1e-3 ; 0x10 ; 0b1_1 ; 0o17 ; .5 ; 1. ; 2.e2 ; 1. if flag else 0. ; 00 ; 01.5 ; 1E+2 ; True + True ; 1if a else 2
kind == 'x y' ; kind > "\uffff" ; kind == '\U0001F642' ; 'x' "\x20y" == kind ; r'\n' == '\\n' ; '\101\q' == 'A\\q'
kind + 'z' == 'z' ; kind < 1 ; kind == 1 ; -kind ; kind ; kind is None ; a is not None ; len(kind) ; min(kind, 'b') == 'b' ; '''a'b''' == "a'b" ; '1.' < '10'
len(info["l"]) ; info["l"][-1] ; 1 if info["l"] else 2 ; log(8, 2) ; log(b) ; sqrt(a) ; exp(1000) ; min(1, exp(1000))
min(1e308 * 10, 5) ; math.exp(-a) ; math.pi ; min(a, float("inf")) ; int(c) ; clip(a, 2, 1) ; max(a, b, 1, -1, 2,)
"x" in kind ; "x" not in kind ; not "x" in kind ; "" in kind ; "y" in kind == "x y" ; 1 in info["l"] ; "n" in info ; a in (0, 3) ; kind not in ["", "z"] ; a in []
"AbA".lower().count("a") ; "aaaa".count("aa") ; kind.count("") ; kind.startswith("x") ; kind.endswith(("y", "z")) ; len(" \t a \n".strip()) ; len(kind.strip("xy")) ; len("xx".strip("x")) ; len(digits) ; digits.count("e")
round(0.5) ; round(1.5) ; round(-2.5) ; round(c) ; round(2.675, 2) ; round(0.125, 2) ; round(0.375, 2) ; round(-0.125, 2) ; round(1250, -2) ; round(a / 7, 3) ; round(1e999) ; round(kind)
bool(re.search(r"\Ax\s", kind)) ; re.search(r"y\Z", kind) is None ; re.search("(?i)X Y", kind) is not None ; bool(re.search("a$", "a\n")) ; bool(re.search(r"a\Z", "a\n")) ; bool(re.search("(?m)^b$", "a\nb\nc")) ; bool(re.search("^b", "a\nb"))
bool(re.search("a.b", "a\rb")) ; bool(re.search("a.b", "a\nb")) ; bool(re.search("(?s)a.b", "a\nb")) ; bool(re.search("[]$]", "]")) ; bool(re.search("[^].]", "].")) ; bool(re.search("(?P<w>a)(?P=w)", "aa")) ; bool(re.search("^a{,2}b", "ab")) ; bool(re.search(r"a\.\$", "a.$"))
none or 2 ; not none ; bool(none) ; none and 1 ; (none and 1) or 3 ; 1 if none else 2 ; (none if flag else 0) or 5 ; none + 1 ; none or none ; 0 or none ; not (none or b) ; none > 1 or 1 ; "x" in (none or "x")
"""

NUMBERS = ["0", "1", "2", "3", "7", "0.5", "0.1", "2.5", "1e-3", "1_0", "True", "False"]
NAMES = ["a", "a", "b", "b", "c", "flag", 'info["n"]', "info['l'][0]"]
ARITHMETIC = ["+", "-", "*", "/", "//", "%"]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]


def expression(depth):
    """Mostly without parentheses, so that precedence decides what it means."""
    if depth == 0:
        return random.choice(NUMBERS + NAMES * 2)

    def part():
        text = expression(random.randrange(depth))
        return f"({text})" if random.random() < 0.25 else text

    return random.choice([
        lambda: f"{part()} {random.choice(ARITHMETIC)} {part()}",
        lambda: f"{part()} {random.choice(ARITHMETIC)} {part()} {random.choice(ARITHMETIC)} {part()}",
        lambda: f"{part()} ** {random.choice(['2', '3', '-1', '0.5', 'b', '-b'])}",
        lambda: f"{part()} {random.choice(COMPARISONS)} {part()}",
        lambda: f"{part()} {random.choice(['and', 'or'])} {part()}",
        lambda: f"{random.choice(['-', '-', '+', 'not ', 'not '])}{part()}",
        lambda: f"{part()} if {part()} else {part()}",
        lambda: f"{random.choice(['abs', 'exp', 'log', 'sqrt', 'tanh', 'int', 'bool', 'float'])}({part()})",
        lambda: f"{random.choice(['min', 'max', 'clip'])}({part()}, {part()}, {part()})",
    ])()


def real_power(base, exponent):
    """A complex number is a failure even where a later step would make it real again."""
    result = base**exponent
    if isinstance(result, complex):
        raise ValueError("complex")
    return result


class RealPowers(ast.NodeTransformer):
    def visit_BinOp(self, node):
        self.generic_visit(node)
        if not isinstance(node.op, ast.Pow):
            return node
        return ast.Call(ast.Name("real_power", ast.Load()), [node.left, node.right], [])


class Lenient(list):
    def __getitem__(self, index):
        return super().__getitem__(index) if -len(self) <= index < len(self) else None


class NoneCannotBeCompared(ast.NodeTransformer):
    def visit_Compare(self, node):
        self.generic_visit(node)
        if isinstance(node.ops[0], (ast.Is, ast.IsNot)):
            return node
        left, *others = [ast.Call(ast.Name("present", ast.Load()), [side], []) for side in (node.left, *node.comparators)]
        return ast.Compare(left, node.ops, others)


def present(operand):
    if operand is None:
        raise TypeError("None")
    return operand


def value(tree, record):
    """What a record lacks is None."""
    record = {"c": None, "present": present, **record, "info": {**record["info"], "l": Lenient(record["info"]["l"])}}
    try:
        result = eval(compile(tree, "formula", "eval"), {**FUNCTIONS, **record, "real_power": real_power})
        return float(result) if math.isfinite(result) else None
    except (ArithmeticError, LookupError, NameError, TypeError, ValueError):
        return None


def line(text):
    tree = ast.fix_missing_locations(NoneCannotBeCompared().visit(RealPowers().visit(ast.parse(text, mode="eval"))))
    return json.dumps([text, [value(tree, record) for record in RECORDS]])


lines = [line(text.strip()) for row in WRITTEN.strip().splitlines() for text in row.split(" ; ")]
wanted = len(lines) + COUNT
while len(lines) < wanted:
    try:
        lines.append(line(expression(random.randint(2, 4))))
    except SyntaxError:
        pass
print(json.dumps(RECORDS), *lines, sep="\n")
