# Everyday Python: text, dicts, sets, heaps, graphs, parsers and exceptions.
# target: geomean 2, floor 1

## word_counts
def setup():
    words = ["the", "of", "international", "and", "tracing", "Compiler,", "array", "a", "representation", "loop."]
    return (" ".join(words[i * i % 10] + str(i * 7 % 53) * (i % 3 == 0) for i in range(20000)),)
def run(text):
    counts = {}
    for word in text.split():
        word = word.strip(",.").lower()
        counts[word] = counts.get(word, 0) + 1
    return [n for _, n in sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:10]]

## anagrams
from collections import defaultdict
def setup():
    return (["".join(chr(97 + (i * 31 + j * j * i) % 11) for j in range(3 + i % 5)) for i in range(6000)],)
def run(words):
    groups = defaultdict(list)
    for word in words:
        groups["".join(sorted(word))].append(word)
    return max(len(group) for group in groups.values()) + len(groups)

## tokens
def setup():
    return ("alpha = (beta_1 + 42.5) * gamma / 7 - delta\n" * 500,)
def run(source):
    tokens, i = [], 0
    while i < len(source):
        c = source[i]
        if c.isspace():
            i += 1
        elif c.isdigit():
            start = i
            while source[i].isdigit() or source[i] == ".":
                i += 1
            tokens.append(("number", float(source[start:i])))
        elif c.isalpha():
            start = i
            while source[i].isalnum() or source[i] == "_":
                i += 1
            tokens.append(("name", source[start:i]))
        else:
            tokens.append(("operator", c))
            i += 1
    return len(tokens)

## descent_parser
class Parser:
    def __init__(self, tokens):
        self.tokens, self.at = tokens, 0
    def peek(self):
        return self.tokens[self.at] if self.at < len(self.tokens) else None
    def take(self):
        self.at += 1
        return self.tokens[self.at - 1]
    def sum(self):
        left = self.product()
        while self.peek() in ("+", "-"):
            left = (self.take(), left, self.product())
        return left
    def product(self):
        left = self.atom()
        while self.peek() == "*":
            left = (self.take(), left, self.atom())
        return left
    def atom(self):
        token = self.take()
        if token == "(":
            inner = self.sum()
            self.take()
            return inner
        return int(token)
def evaluate(node):
    if isinstance(node, int):
        return node
    op, a, b = node
    a, b = evaluate(a), evaluate(b)
    return (a + b if op == "+" else a - b if op == "-" else a * b) % 1009
def setup():
    return ("( 12 + 3 * ( 4 - 5 * ( 6 + 7 ) ) ) * 8 - ( 9 + 10 * 11 )".split(),)
def run(tokens):
    return sum(evaluate(Parser(tokens).sum()) for _ in range(600))

## breadth_first
from collections import deque
def setup():
    return ({i: [(i * 7 + 1) % 9001, (i * 13 + 5) % 9001, (i + 1) % 9001] for i in range(9001)},)
def run(graph):
    seen, queue, total = {0}, deque([(0, 0)]), 0
    while queue:
        node, far = queue.popleft()
        total += far
        for other in graph[node]:
            if other not in seen:
                seen.add(other)
                queue.append((other, far + 1))
    return total

## life
from collections import Counter
def setup():
    return ({(i * 7 % 31, i * i % 29) for i in range(400)},)
def run(cells):
    for _ in range(10):
        near = Counter((x + i, y + j) for x, y in cells for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)
        cells = {cell for cell, n in near.items() if n == 3 or n == 2 and cell in cells}
    return len(cells)

## queens
def place(n, row, columns, rising, falling):
    if row == n:
        return 1
    return sum(place(n, row + 1, columns | {c}, rising | {row + c}, falling | {row - c})
               for c in range(n) if c not in columns and row + c not in rising and row - c not in falling)
def setup():
    return (8,)
def run(n):
    return place(n, 0, set(), set(), set())

## merge_sort
def merge_sort(items):
    if len(items) < 2:
        return items
    half = len(items) // 2
    left, right, merged, i, j = merge_sort(items[:half]), merge_sort(items[half:]), [], 0, 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    return merged + left[i:] + right[j:]
def setup():
    return ([i * 7919 % 5003 for i in range(5000)],)
def run(items):
    return merge_sort(items)[:5]

## permutations
def orders(items):
    if len(items) <= 1:
        yield items
        return
    for i, first in enumerate(items):
        for rest in orders(items[:i] + items[i + 1:]):
            yield [first] + rest
def setup():
    return (7,)
def run(n):
    return sum(p[0] * p[-1] for p in orders(list(range(n))))

## memoised
from functools import lru_cache
def setup():
    return "intention and execution " * 4, "extension of attention " * 4
def run(a, b):
    @lru_cache(maxsize=None)
    def distance(i, j):
        if i == 0 or j == 0:
            return i + j
        return min(distance(i - 1, j) + 1, distance(i, j - 1) + 1, distance(i - 1, j - 1) + (a[i - 1] != b[j - 1]))
    return distance(len(a), len(b))

## exceptions
class Overdrawn(Exception):
    pass
def withdraw(balance, amount):
    if amount > balance:
        raise Overdrawn(amount - balance)
    return balance - amount
def setup():
    return (["12", "x", "7", "40", "", "95"] * 1500,)
def run(entries):
    balance, refused = 100, 0
    for entry in entries:
        try:
            balance = withdraw(balance, int(entry))
        except ValueError:
            refused += 1
        except Overdrawn as error:
            balance += error.args[0] + 50
    return balance + refused

## records
def setup():
    return ([f"{i},name{i % 97},{i * 0.25},{'north' if i % 3 else 'south'}" for i in range(4000)],)
def run(lines):
    rows = []
    for line in lines:
        number, name, amount, region = line.split(",")
        rows.append({"id": int(number), "name": name, "amount": float(amount), "region": region})
    totals = {}
    for row in rows:
        totals.setdefault((row["region"], row["name"]), []).append(row["amount"])
    return sum(sum(amounts) / len(amounts) for amounts in totals.values())

## report
def setup():
    return ([(f"item{i}", i * 1.37, i % 17) for i in range(3000)],)
def run(rows):
    lines = []
    for name, price, count in rows:
        lines.append(f"{name.upper():<10}|{price:10.2f}|{count:4d}|" + "%5.1f%%" % (count / 17) + " {}".format(count))
    return len("\n".join(lines))

## events
import heapq
class Event:
    def __init__(self, time, kind):
        self.time, self.kind = time, kind
    def __lt__(self, other):
        return self.time < other.time
def setup():
    return (5000,)
def run(n):
    queue = [Event(i * 0.37 % 5, i % 3) for i in range(100)]
    heapq.heapify(queue)
    for i in range(n):
        event = heapq.heappop(queue)
        heapq.heappush(queue, Event(event.time + 1 + i * 0.61 % 3, (event.kind + 1) % 3))
    return queue[0].time

## trie
def setup():
    return ([str(i * 7919 % 100003) + "abc"[i % 3] for i in range(5000)],)
def count(node):
    return 1 + sum(count(child) for child in node.values())
def run(words):
    root = {}
    for word in words:
        node = root
        for letter in word:
            node = node.setdefault(letter, {})
    return count(root)

## recent_cache
def setup():
    return ([i * i % 1013 for i in range(30000)],)
def run(requests):
    cache, hits = {}, 0
    for key in requests:
        if key in cache:
            hits += 1
            cache[key] = cache.pop(key)
        else:
            cache[key] = key * 2
            if len(cache) > 200:
                del cache[next(iter(cache))]
    return hits

## stack_machine
def setup():
    return ([("push", 1), ("add", None), ("duplicate", None), ("push", 3), ("multiply", None), ("store", "last"),
             ("duplicate", None), ("push", 5000), ("less", None), ("jump_if_true", 0)],)
def run(program):
    stack, variables, at = [0], {}, 0
    while at < len(program):
        op, argument = program[at]
        at += 1
        if op == "push":
            stack.append(argument)
        elif op == "add":
            stack.append(stack.pop() + stack.pop())
        elif op == "multiply":
            stack.append(stack.pop() * stack.pop())
        elif op == "duplicate":
            stack.append(stack[-1])
        elif op == "store":
            variables[argument] = stack.pop()
        elif op == "less":
            stack.append(stack.pop() > stack.pop())
        elif op == "jump_if_true" and stack.pop():
            at = argument
    return variables["last"]

## frozen_points
from dataclasses import dataclass
@dataclass(frozen=True)
class Point:
    x: int
    y: int
def setup():
    return (6000,)
def run(n):
    at, visits = Point(0, 0), {}
    for i in range(n):
        at = Point((at.x + i * i) % 23, (at.y + i) % 19)
        visits[at] = visits.get(at, 0) + 1
    return len(visits)

## list_matrices
def setup():
    return ([[(i * j % 7) / 3 for j in range(30)] for i in range(30)],)
def run(a):
    for _ in range(2):
        a = [[sum(x * y for x, y in zip(row, column)) % 5 for column in zip(*a)] for row in a]
    return a[3]

## digits
def setup():
    return (8000,)
def run(n):
    total = 0
    for i in range(n):
        text = str(i * 37)
        total += (text == text[::-1]) + sum(map(int, text)) + len(set(text))
    return total

## pi_digits
def setup():
    return (300,)
def run(n):
    q, r, t, k, total = 1, 0, 1, 1, 0
    while n:
        q, r, t, k = q * k, (2 * q + r) * (2 * k + 1), t * (2 * k + 1), k + 1
        digit = (3 * q + r) // t
        if digit == (4 * q + r) // t:
            total, n, q, r = total + digit, n - 1, 10 * q, 10 * (r - digit * t)
    return total

## binary_trees
def build(depth):
    return (None, None) if depth == 0 else (build(depth - 1), build(depth - 1))
def size(tree):
    left, right = tree
    return 1 if left is None else 1 + size(left) + size(right)
def setup():
    return (12,)
def run(depth):
    return sum(size(build(depth)) for _ in range(5))

## tree_walk
class Node:
    def __init__(self, value, children):
        self.value, self.children = value, children
    def walk(self):
        yield self.value
        for child in self.children:
            yield from child.walk()
    def total(self):
        return self.value + sum(child.total() for child in self.children)
def grow(depth):
    return Node(depth, [grow(depth - 1) for _ in range(3)] if depth else [])
def setup():
    return (grow(8),)
def run(tree):
    return sum(tree.walk()) + tree.total()

## keywords
from contextlib import contextmanager
def traced(function):
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)
    return wrapper
@traced
def scale(x, factor=1, offset=0):
    return x * factor + offset
@contextmanager
def nested(depths):
    depths.append(1)
    try:
        yield
    finally:
        depths.pop()
def setup():
    return (4000,)
def run(n):
    total, depths = 0, []
    for i in range(n):
        with nested(depths):
            total += scale(i, factor=2, offset=len(depths))
    return total

## sorted_lists
import bisect
def setup():
    return ([i * 7919 % 1009 for i in range(6000)],)
def run(samples):
    window, total = [], 0
    for i, x in enumerate(samples):
        bisect.insort(window, x)
        if i >= 25:
            window.remove(samples[i - 25])
        total += window[len(window) // 2] + max(samples[i:i + 5]) + window.index(x)
    return total

## pipelines
import itertools
def setup():
    return (list(range(8000)),)
def run(items):
    odd = list(filter(lambda x: x % 2, map(lambda x: x * x % 1001, items)))
    runs = [(key, len(list(group))) for key, group in itertools.groupby(odd, key=lambda x: x > 500)]
    pairs = sum(a * b for a, b in itertools.combinations(odd[:120], 2))
    return len(runs) + pairs + len(dict(zip(odd, items))) + len({x // 3: x for x in odd})
