package numpy

import (
	"math/bits"
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/numpy/nditer"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// errorModes holds a mode for each kind of floating-point error, by its bit.
type errorModes [len(fault.FloatErrorKeywords)]string

// byDefault is the mode "warn" where no one has asked for it. Looking for errors takes time, so
// it stays silent, unless a filter of warnings shows that the script waits for them.
const byDefault = "default"

// named returns the modes as a script sees them.
func (m errorModes) named() errorModes {
	for i, mode := range m {
		if mode == byDefault {
			m[i] = "warn"
		}
	}
	return m
}

// errorSettings are what np.errstate saves and restores.
type errorSettings struct {
	modes errorModes
	call  any // the handler of the modes "call" and "log"
	// bufferSize is only remembered, as kernels cast in registers.
	bufferSize int
}

// Checks is a run's handling of floating-point errors.
type Checks struct {
	Kinds fault.FloatErrors // that operations look for
	Never *jitcode.Cell     // fixed until they first look for any

	errorSettings
	heeded    bool                      // see byDefault
	handedOut map[errorModes]errorModes // by their names, so that seterr(**old) restores the silence too
}

// ChecksOf returns those of a run.
func ChecksOf(r *value.Run) *Checks {
	return value.Local(r, func() *Checks {
		c := &Checks{Never: jitcode.NewGlobal("__no_checks__", nil), handedOut: map[errorModes]errorModes{}}
		c.modes, c.bufferSize = errorModes{byDefault, byDefault, "ignore", byDefault}, nditer.DefaultBufferSize
		return c
	})
}

// change sets the modes that are not empty.
func (c *Checks) change(r *value.Run, modes errorModes) {
	if old, ok := c.handedOut[modes]; ok {
		modes = old
	}
	var kinds fault.FloatErrors
	for bit, mode := range modes {
		if mode != "" {
			c.modes[bit] = mode
		}
		if mode = c.modes[bit]; mode != "ignore" && (mode != byDefault || c.heeded) {
			kinds |= 1 << bit
		}
	}
	if kinds == c.Kinds {
		return
	}
	r.Flush()
	c.Never.Release()
	if c.Kinds, r.Env.ErrState = kinds, nil; kinds != 0 {
		r.Env.ErrState = &core.ErrState{Checked: kinds, Handle: func(kind, raised fault.FloatErrors, operation string) {
			c.handle(r, kind, raised, operation)
		}}
	}
}

func (c *Checks) handle(r *value.Run, kind, raised fault.FloatErrors, operation string) {
	err := kind.In(operation)
	line := "Warning: " + err.Error() + "\n"
	switch mode := c.modes[bits.TrailingZeros8(uint8(kind))]; {
	case mode == "ignore":
	case mode == "raise":
		panic(err)
	case mode == "print":
		bind.Send(r, value.GetAttr(r, r.Import("sys"), "stderr"), "write", line)
	case mode != "call" && mode != "log":
		bind.Warn(r, value.RuntimeWarning, err.Error())
	case c.call == nil:
		value.Raise(value.NameError, "%s, whose mode is '%s', but seterrcall has named no handler", err, mode)
	case mode == "call":
		value.CallWith(r, c.call, kind.String(), int(raised))
	default:
		bind.Send(r, c.call, "write", line)
	}
}

func (c *Checks) dict(r *value.Run) *value.Dict {
	d, named := value.NewDict(), c.modes.named()
	if _, known := c.handedOut[named]; !known {
		c.handedOut[named] = c.modes
	}
	for bit, kind := range fault.FloatErrorKeywords {
		d.Set(r, kind, named[bit])
	}
	return d
}

func (c *Checks) setCall(r *value.Run, call any) {
	if _, writes := value.LookupAttr(r, call, "write"); call != nil && !writes && !value.IsCallable(call) {
		value.Raise(value.TypeError, "python object must be callable or have a callable write method")
	}
	c.call = call
}

func readModes(r *value.Run, all, divide, over, under, invalid raw) (modes errorModes) {
	for bit, given := range []raw{divide, over, under, invalid} {
		if given == nil {
			given = all
		}
		if modes[bit] = bind.TextOr(r, given, ""); given != nil && !slices.Contains([]string{"ignore", "warn", "raise", "call", "print", "log"}, modes[bit]) {
			value.Raise(value.ValueError, "invalid error mode for '%s'", fault.FloatErrorKeywords[bit])
		}
	}
	return modes
}

// An errState is the context manager np.errstate.
type errState struct {
	changes errorSettings
	saved   errorSettings
	entered bool
}

func (e *errState) enter(r *value.Run) {
	if e.entered {
		value.Raise(value.TypeError, "Cannot enter `np.errstate` twice.")
	}
	c := ChecksOf(r)
	e.saved, e.entered = c.errorSettings, true
	if !value.IsAbsent(e.changes.call) {
		c.setCall(r, e.changes.call)
	}
	c.change(r, e.changes.modes)
}

func (e *errState) exit(r *value.Run) {
	if c := ChecksOf(r); e.entered {
		c.errorSettings = e.saved
		c.change(r, errorModes{})
	}
}

func defineErrState() {
	const modes = "all=None, divide=None, over=None, under=None, invalid=None"
	t := bind.Class[*errState]("numpy", "errstate")
	bind.Constructor(t, row{"errstate(*, " + modes + ", call=_)", func(r *value.Run, all, divide, over, under, invalid, call raw) *errState {
		return &errState{changes: errorSettings{modes: readModes(r, all, divide, over, under, invalid), call: call}}
	}})
	bind.Methods(t, func() []row {
		return []row{
			{"__enter__(self)", func(r *value.Run, e *errState) { e.enter(r) }},
			{"__exit__(self, *exception)", func(r *value.Run, e *errState, _ raw) { e.exit(r) }},
			{"_fresh(self)", func(e *errState) raw { return &errState{changes: e.changes} }},
		}
	})
	t.Call = func(r *value.Run, e any, args []any, _ []value.Keyword) any {
		return bind.Send(r, value.GetAttr(r, r.Import("contextlib"), "ContextDecorator"), "__call__", append([]any{e}, args...)...)
	}
	bind.Functions(numpy, func() []row {
		return []row{
			{"geterr()", func(r *value.Run) *value.Dict { return ChecksOf(r).dict(r) }},
			{"seterr(" + modes + ")", func(r *value.Run, all, divide, over, under, invalid raw) *value.Dict {
				c, changes := ChecksOf(r), readModes(r, all, divide, over, under, invalid)
				old := c.dict(r)
				c.change(r, changes)
				return old
			}},
			{"getbufsize()", func(r *value.Run) int { return ChecksOf(r).bufferSize }},
			{"setbufsize(size)", func(r *value.Run, size int) (old int) {
				if size < 16 || size > 1e7 || size%16 != 0 {
					value.Raise(value.ValueError, "the buffer size must be a positive multiple of 16, up to 10**7, not %d", size)
				}
				old, ChecksOf(r).bufferSize = ChecksOf(r).bufferSize, size
				return old
			}},
			{"geterrcall()", func(r *value.Run) raw { return ChecksOf(r).call }},
			{"seterrcall(func)", func(r *value.Run, f raw) raw {
				old := ChecksOf(r).call
				ChecksOf(r).setCall(r, f)
				return old
			}},
		}
	})
	bind.Functions(bind.Module("numpy._errstate"), func() []row {
		return []row{{"heed_warnings(heeded, others)", func(r *value.Run, heeded, others bool) {
			if r.Env.Warnings = nil; others {
				r.Env.Warnings = new([]core.Warning)
			}
			ChecksOf(r).heeded = heeded
			ChecksOf(r).change(r, errorModes{})
		}}}
	})
}
