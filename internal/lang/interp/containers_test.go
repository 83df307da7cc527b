package interp

import (
	"fmt"
	"maps"
)

const containerPrelude = `p, q, d, e, seen = list(range(3000)), [0.5] * 9, {0: 1}, {}, {0}
rows, words = [[0] * 7 for _ in range(7)], ["", "a", "\0a", "añ", "eight ch", "Eight ch", "nine char", "a" * 30]
a = ramp(20, "f8")
def peek(): return q[-1], len(p), 1 in d
`

// The forms for scripts that write lists and dicts, and for functions that call themselves.
func init() {
	maps.Copy(loopGrammar, map[string]string{
		"item": "n|n|n*1000|n*0.5|n%2 == 0|x|x|None|a[i%20]|np.int8(i)|np.float32(i)|np.complex64(i)|1j*n|range(i)|words[i%8]|(n, x)|[n]|a[i%9:]|a[:3]*n|" +
			"(n*0x9E3779B97F4A7C15 & 0xFFFFFFFFFFFFFFFF)|(n if i%3 else 0.5)|$place|$place|$place|peek()|d.get($key)|e.get($key, n)",
		"place": "q[i%9]|q[i%9]|q[-1]|q[2]|q[i%5-3]|p[n]|p[n*128%3000]|p[n*2048%3000]|rows[i%7][n%7]|rows[1][1]|d[0]|d[$key]|e[$key]",
		"key": "i%5|i%5|n|-i|n%3 << 32|np.int64(i%5)|np.uint8(i%5)|i%5*1.0|i%2 == 0|(i%3, n%2)|(i%3, 1.0)|(-1, i%3-2)|(i%2 << 32, 1)|(i%3,)|(0, 1, i%2)|" +
			"words[i%8]|words[i%4]|97|None|2**63 + i%2",
		"update": "$place = $item|$place = $item|$place = $item|$place += 1|$place, $place = $place, $place|x = $item|log.append($item)|log.append($item)|q.append($item)|" +
			"p.append($item); x = p.pop()|q.append($item); log.append(q.pop(0))|log.append(p.pop())|rows[i%7], rows[1] = rows[1], rows[i%7]|rows[i%7] = [n] * 7|" +
			"x = $place; $place = $item; log.append(x)|d[$key] = $item|e[$key] = $item|e[i%3, 1] = $item|k = $key; e[k] = e.get(k, 0) + 1|log.append($key in d)|" +
			"log.append($key in seen)|seen.add($key)|seen.discard($key)|e.pop($key, 0)|d.setdefault($key, n)|del e[$key]|log.append(q[:3] + q[-2:])|log.append(str(q[:4]))|" +
			"q.reverse()|log.append([$item for k in range(i%4)])|t = q; t[0] = $item|log.append(q == rows[1] or n in p)|log.append(f(i%9, $item))|log.append(f(i%9, n))",
		"base": "x|x|k|k|0|1.5|None|(k, x)|a[k]|np.int32(k)|words[1]|k > 0|1 // (n%50)|x * 2**61",
		"step": "f(k-1, x) + f(k-2, x)|f(k-1, x+1) + f(k-2, x) * 2|f(k-1, x)|f(k-1, x*0.5)|f(k-2, f(k-1, x))|max(f(k-1, x), f(k-3, k))|f(k-1, x=x) or k|" +
			"sum(f(j, x) for j in range(k-3, k-1))|[f(k-1, x), k][k%2]|f(k-1, a[k]) / 2|f(k-1, q[k%9]) if k%3 else f(k-2, x)|f(k-1, x) + len(str(k))",
		"effect": "pass|pass|pass|q[k%9] = k|q[k%9], q[0] = q[0], q[k%9]|g += k|g = [k][0] if k%4 else g|a[k] += 1|p.append(k)|d[k] = x|tick(1)|for j in range(k): a[j] += 0.5",
	})
}

// randomContainers returns a script whose loops write lists and dicts, and call a recursive function.
func (w *loopWriter) randomContainers() string {
	w.WriteString(loopPrelude + containerPrelude)
	w.line(0, `def f(k, x):
    global g
    if k < 1: return $base
    $effect
    r = $step
    $effect
    return r
def main():
    global n
    x = 0`)
	for range 3 {
		w.line(1, "rests[:] = -1")
		w.line(1, fmt.Sprintf("for n in range(%d):\n        i = n %% 26", w.turns))
		for range 1 + w.IntN(4) {
			w.attempt(2, "$update")
		}
	}
	w.line(1, fmt.Sprintf("for n in range(%d):", min(w.turns, 100)))
	w.attempt(2, "log.append(f(n%11, x if n > 50 else n))")
	w.line(0, `main()
for depth in range(997, 1001):
    try: log.append(down(depth))
    except RecursionError: log.append(None)
print(g, tick(0), a, sorted(map(repr, seen)))
for entry in log + [p, q, rows, d, e]: print(entry)`)
	return w.String()
}
