"""Writes difflib-vectors.jsonl from Python's own difflib: python3 difflib-vectors.py > difflib-vectors.jsonl"""
import difflib
import json
import random

random.seed(11)


def text(alphabet, length):
    return "".join(random.choice(alphabet) for _ in range(length))


def edited(original, alphabet):
    return "".join(c if random.random() < 0.85 else text(alphabet, random.randrange(3)) for c in original)


pairs = [("", ""), ("stone", ""), ("stone", "notes"), ("notes", "stone"), ("a🙂b🙃", "🙃a🙂"), ("é", "e\u0301")]
pairs += [(text("abc", 12), text("abc", 15)) for _ in range(8)]
# From 200 characters on, difflib ignores the popular characters of the answer.
for alphabet in ("ab", "eeeettaaoinshrdlu  cmfwypvbgkqjxz0123456789"):
    for length in (199, 200, 310):
        answer = text(alphabet, length)
        pairs.append((edited(answer, alphabet), answer))

for response, answer in pairs:
    ratio = difflib.SequenceMatcher(None, response, answer).ratio()
    print(json.dumps({"response": response, "answer": answer, "ratio": ratio}, ensure_ascii=False))
