package value

import (
	"slices"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A built-in that calls a script's function or resumes its generator for each item pays for a whole call
// each time. Once that has happened often, it hands its loop to a driver: the same loop in the script
// language, compiled for that one callee, which the tracer then inlines.

// A Driver is one of those loops.
type Driver uint8

// The drivers, with their parameters.
const (
	ExtendDriver   Driver = iota // (list, source) appends each item
	ApplyDriver                  // (list, source, function) appends the function of each item
	LeastDriver                  // (best, source, key) gives the item with the least key, or best if there is none
	GreatestDriver               // (best, source, key)
	SumDriver                    // (source)
	CountDriver                  // (dict, source, step) adds step to the value of each item
	FilterDriver                 // (list, source, function) appends the items for which the function is true
	ReduceDriver                 // (total, source, function) gives the total once each item has been folded in

	// A trace inlines one of these in place of the built-in whose Data it is, so that the comparisons are inlined too.
	HeapPushDriver    // (list, item)
	HeapPopDriver     // (list)
	HeapReplaceDriver // (list, item)
)

// DriverFile is the file of their code, which tracebacks leave out.
const DriverFile = "<driver>"

// A Callee is a script's function or generator.
type Callee interface{ Body() *jitcode.Code }

type driverKey struct {
	Driver
	callee *jitcode.Code
}

type driven struct {
	items    int
	function any
}

const (
	hotItems       = 1000
	maxDrivers     = 256
	maxDriverDepth = 64 // of the calls, so that drivers take little of the recursion limit
)

// Drive counts so many items for a callee, and returns the driver for it once that is hot, or else nil.
func (r *Run) Drive(d Driver, callee any, items int) any {
	c, ok := callee.(Callee)
	if !ok || r.NewDriver == nil || r.Machine.Depth() > min(maxDriverDepth, r.Machine.Room()) {
		return nil
	}
	key := driverKey{d, c.Body()}
	state := r.drivers[key]
	if state == nil {
		if r.drivers == nil || len(r.drivers) == maxDrivers {
			r.drivers = map[driverKey]*driven{}
		}
		state = new(driven)
		r.drivers[key] = state
	}
	if state.items += items; state.function == nil && state.items >= hotItems {
		state.function = r.NewDriver(d)
	}
	return state.function
}

// DriveEach gives use the items of source, until the driver for callee is hot. It returns that driver, to do
// the rest, or nil at the end of the items.
func (r *Run) DriveEach(d Driver, callee any, source Iterator, use func(item any)) (driver any) {
	const batch = 16
	for n := 0; ; n++ {
		if n%batch == 0 {
			if driver = r.Drive(d, callee, batch); driver != nil {
				return driver
			}
		}
		r.Tick()
		item, ok := source.Next(r)
		if !ok {
			return nil
		}
		use(item)
	}
}

// CallDriver calls what Drive has returned.
func (r *Run) CallDriver(driver, first any, rest ...any) any {
	return callScripted(r, driver.(Callable), first, rest, nil)
}

// WithoutDrivers returns the calls that are the script's own.
func WithoutDrivers(sites []jitcode.Site) []jitcode.Site {
	return slices.DeleteFunc(slices.Clone(sites), func(s jitcode.Site) bool { return s.Code.File == DriverFile })
}
