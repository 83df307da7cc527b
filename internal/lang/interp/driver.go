package interp

import (
	"fmt"

	"github.com/numjit/numjit/internal/lang/compile"
	"github.com/numjit/numjit/internal/lang/value"
)

// driverSources has the text of each value.Driver.
var driverSources = [...]string{
	value.ExtendDriver: `def driver(items, source):
    for item in source:
        items.append(item)`,
	value.ApplyDriver: `def driver(items, source, function):
    for item in source:
        items.append(function(item))`,
	value.LeastDriver:    fmt.Sprintf(bestSource, "<"),
	value.GreatestDriver: fmt.Sprintf(bestSource, ">"),
	value.SumDriver: `def driver(source):
    return sum(item for item in source)`,
	value.CountDriver: `def driver(counts, source, step):
    for item in source:
        counts[item] = counts.get(item, 0) + step`,
	value.FilterDriver: `def driver(items, source, function):
    for item in source:
        if function(item):
            items.append(item)`,
	value.ReduceDriver: `def driver(total, source, function):
    for item in source:
        total = function(total, item)
    return total`,
	value.HeapPushDriver: `def driver(heap, item):
    at = len(heap)
    heap.append(item)` + riseSource,
	value.HeapPopDriver: `def driver(heap):
    item = heap.pop()
    if not heap:
        return item` + replaceSource,
	value.HeapReplaceDriver: "def driver(heap, item):" + replaceSource,
}

const riseSource = `
    while at > 0:
        up = (at - 1) >> 1
        parent = heap[up]
        if not item < parent:
            break
        heap[at], heap[up], at = parent, item, up`

const replaceSource = `
    least, heap[0], at, child, n = heap[0], item, 0, 1, len(heap)
    while child < n:
        if child + 1 < n:
            child += not heap[child] < heap[child + 1]
        heap[at], heap[child], at = heap[child], item, child
        child = 2 * at + 1` + riseSource + `
    return least`

const bestSource = `def driver(best, source, key):
    found, best_key = False, None
    for item in source:
        own = key(item)
        if not found or own %s best_key:
            found, best, best_key = True, item, own
    return best`

// newDriver compiles a driver afresh, so that its loop is traced apart from any other.
func (l *library) newDriver(d value.Driver) any {
	script := l.parseTrusted(value.DriverFile, driverSources[d]+"\ndriver", compile.Statements)
	return l.run.Machine.Call(script.Code(l.state, new(value.Namespace))).Ref
}
