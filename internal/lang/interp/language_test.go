package interp

import "testing"

// Each script prints under CPython what is given here.
func TestLanguageCorners(t *testing.T) {
	for name, c := range map[string][2]string{
		"type parameters have a scope of their own": {`T = 300.0
class Base:
    def size(self): return 2
class Stack[T](Base):
    def size[U](self): return len(list[U]()) + len(list[T]()) + super().size()
type Row[T] = list[T]
def pair[T](): yield tuple[T]((1, 2))
print(T, Stack().size(), Stack.__qualname__, Stack.size.__qualname__, list(pair()))`, "300.0 2 Stack Stack.size [(1, 2)]\n"},

		"an iterator that has ended ignores new items": {`total = 0
for i in range(50):
    items = list(range(i % 2))
    it = iter(items)
    total += next(it, 0) + next(it, 0)
    items.append(7)
    total += next(it, 1)
print(total)`, "50\n"},

		"setdefault hashes its key once": {`class Key:
    calls = 0
    def __hash__(self):
        Key.calls += 1
        return Key.calls
    def __eq__(self, other): return False
table = {}
for i in range(50): table.setdefault(Key(), i)
print(Key.calls)`, "50\n"},

		"except* takes no class of groups": {`class Mine(ExceptionGroup): pass
for classes in Mine, (Exception, ExceptionGroup), BaseExceptionGroup, Exception:
    try:
        try: raise Mine("m", [ValueError()])
        except* classes: print("caught")
    except TypeError: print("refused")`, "refused\nrefused\nrefused\ncaught\n"},

		"a bare raise in except* keeps the nesting": {`try:
    try: raise ExceptionGroup("m", [ValueError(1), KeyError(2)])
    except* ValueError: raise
except Exception as e: print(repr(e))`, "ExceptionGroup('m', [ValueError(1), KeyError(2)])\n"},
	} {
		for _, mode := range []JITMode{JITOff, JITForce} {
			if got := output(t, c[0], Config{JIT: mode}); got != c[1] {
				t.Errorf("%s: got %q, want %q", name, got, c[1])
			}
		}
	}
}
