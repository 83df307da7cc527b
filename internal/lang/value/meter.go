package value

import (
	"io"
	"reflect"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/census"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/np"
)

// A meter decides when a run with a memory limit takes a census. A run cannot grow by more
// than the process allocates, so the next is due when that could have used up its slack.
// The slack is a good part of the limit, which keeps the cost in step with the collector's.
type meter struct {
	untilClock int // polls
	readAt     time.Time
	due        uint64       // in bytes that the process has allocated
	over       bool         // the last census found the slack used up
	building   []any        // containers that only Go code refers to as yet
	failure    *fault.Error // not yet raised
	patience   int          // polls
	samples    [2]metrics.Sample
}

const (
	pollsPerClock = 8
	readInterval  = 100 * time.Microsecond
	slackPercent  = 35
)

// CheckMemory is for the machine's polls. No handler covers those of a loop, so a failure
// waits a few turns for a built-in to raise it.
func (r *Run) CheckMemory() {
	m := &r.meter
	if m.failure == nil {
		r.checkMemory()
		m.patience = pollsPerClock
	} else if m.patience--; m.patience == 0 {
		m.raise()
	}
	if m.failure != nil {
		r.ticks = pollInterval - 1
	}
}

func (m *meter) raise() {
	if failure := m.failure; failure != nil {
		m.failure = nil
		panic(failure)
	}
}

// checkMemory notes a failure if the run has outgrown its limit.
func (r *Run) checkMemory() {
	m, limit := &r.meter, r.Env.Limit()
	if m.untilClock--; m.untilClock > 0 || limit == 0 {
		return
	}
	if m.untilClock = pollsPerClock; time.Since(m.readAt) < readInterval && !m.over {
		return
	}
	m.readAt = time.Now()
	m.samples[0].Name, m.samples[1].Name = "/gc/heap/allocs:bytes", "/memory/classes/heap/objects:bytes"
	metrics.Read(m.samples[:])
	allocated, used := m.samples[0].Value.Uint64(), int(m.samples[1].Value.Uint64())
	if m.due == 0 { // the run has only just begun
		m.due = allocated + uint64(limit)
	}
	if allocated < m.due {
		return
	}
	if used > limit { // or else the whole heap would fit
		var complete bool
		if used, complete = r.measure(); !complete {
			return
		}
	}
	slack := limit/100*slackPercent - (used - limit)
	metrics.Read(m.samples[:1]) // the census has allocated too
	m.due, m.over = m.samples[0].Value.Uint64()+uint64(max(slack, 0)), slack <= 0
	if used > limit {
		m.failure = fault.New(fault.Memory, "the run holds %d bytes, and its memory limit is %d", used, limit)
	}
}

// measure returns the bytes that the run holds, unless some of its registers are out of sight.
func (r *Run) measure() (used int, complete bool) {
	if used, complete = r.count(); used > r.Env.Limit() && r.Env.Tracked().Bytes > 0 { // some arrays may be dead
		runtime.GC()
		return r.count()
	}
	return used, complete
}

func (r *Run) count() (used int, complete bool) {
	buffers := r.Env.Tracked()
	c := census.Census{Rules: ownMemory, Known: func(p unsafe.Pointer, bytes int) bool { return bytes >= largeSize/2 && buffers.Has(p) }}
	if r.Machine != nil && !r.Machine.Registers(c.Add) {
		return 0, false
	}
	if c.Add(r); r.Machine != nil {
		c.Add(r.Machine.Host)
	}
	objects, texts := r.Env.Stored()
	c.Add([]any{objects, texts})
	return c.Bytes + buffers.Bytes, true
}

// ownMemory enters the language's types, but not what all runs share or the host owns.
// Arrays count themselves, and the run lists the objects in them.
var ownMemory = &census.Rules{
	Policy: func(t reflect.Type) census.Policy {
		folder, internal := strings.CutPrefix(t.PkgPath(), strings.TrimSuffix(reflect.TypeFor[Run]().PkgPath(), "lang/value"))
		switch {
		case t == reflect.TypeFor[np.Array](), t == reflect.TypeFor[core.Array](), t == reflect.TypeFor[jitcode.Machine](), t == reflect.TypeFor[textIndexes](),
			slices.Contains([]string{"lang/syntax", "lang/compile", "lang/interp", "lang/rules"}, folder):
			return census.Skip
		case t == reflect.TypeFor[Builtin]():
			return census.Shallow
		case t == reflect.TypeFor[io.Closer](): // a file's device, which may be memory
			return census.Enter
		case t == reflect.TypeFor[Tuple](), t == reflect.TypeFor[Bytes](), internal && (strings.HasPrefix(folder, "lang/") || folder == "vm/jitcode"),
			slices.Contains([]string{"math/big", "strings", "bytes", "bufio"}, folder):
			return census.Enter
		}
		return census.Shallow
	},
	Shared: map[reflect.Type]func(unsafe.Pointer) bool{
		reflect.TypeFor[Type]():   func(p unsafe.Pointer) bool { return (*Type)(p).Class == nil },
		reflect.TypeFor[Module](): func(p unsafe.Pointer) bool { return (*Module)(p).Globals == nil },
	},
}

// build lets a census see a container that Go code is filling, until built is called.
func (r *Run) build(container any) { r.meter.building = append(r.meter.building, container) }

func (r *Run) built() {
	last := len(r.meter.building) - 1
	r.meter.building[last], r.meter.building = nil, r.meter.building[:last]
}

// Remember returns the result of a built-in. If that is a closure, which a census cannot
// enter, it notes the arguments as what the closure holds.
func (r *Run) Remember(result any, args []any) any {
	if it, ok := result.(*funcIterator); ok && it.holds == nil && r.IsLimited() {
		it.holds = slices.Clone(args)
	}
	return result
}
