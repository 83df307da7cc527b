package numpy

import (
	"maps"
	"slices"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// There are no floating-point warnings, so the modes "ignore" and "warn" are only
// remembered, and those that would change what a script does are refused.

// errorModes holds a run's mode for each kind of floating-point error.
type errorModes map[string]string

var errorKinds = []string{"divide", "over", "under", "invalid"}

// An errState is the context manager np.errstate.
type errState struct{ changes, saved errorModes }

const errorParams = "all=None, divide=None, over=None, under=None, invalid=None)"

func defineErrState() {
	t := bind.Class[*errState]("numpy", "errstate")
	bind.Constructor(t, row{"errstate(*, " + errorParams, newErrState})
	bind.Methods(t, func() []row {
		return []row{
			{"__enter__(self)", func(r *value.Run, e *errState) { e.enter(r) }},
			{"__exit__(self, *exception)", func(r *value.Run, e *errState, _ raw) { maps.Copy(currentModes(r), e.saved) }},
		}
	})
	bind.Functions(numpy, func() []row {
		return []row{
			{"geterr()", func(r *value.Run) *value.Dict { return currentModes(r).dict(r) }},
			{"seterr(" + errorParams, func(r *value.Run, all, divide, over, under, invalid raw) *value.Dict {
				e := newErrState(r, all, divide, over, under, invalid)
				e.enter(r)
				return e.saved.dict(r)
			}},
		}
	})
}

func currentModes(r *value.Run) errorModes {
	return *value.Local(r, func() *errorModes {
		return &errorModes{"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"}
	})
}

func (m errorModes) dict(r *value.Run) *value.Dict {
	d := value.NewDict()
	for _, kind := range errorKinds {
		d.Set(r, kind, m[kind])
	}
	return d
}

func newErrState(r *value.Run, all, divide, over, under, invalid raw) *errState {
	e := &errState{changes: errorModes{}}
	for i, given := range []raw{divide, over, under, invalid} {
		if given == nil {
			given = all
		}
		if given != nil {
			e.changes[errorKinds[i]] = checkMode(value.String(r, given))
		}
	}
	return e
}

func checkMode(mode string) string {
	if slices.Contains([]string{"raise", "call", "print", "log"}, mode) {
		value.Raise(value.NotImplementedError, "floating-point errors cannot be set to '%s'; test results with np.isfinite instead", mode)
	}
	if mode != "ignore" && mode != "warn" {
		value.Raise(value.ValueError, "invalid error mode '%s'", mode)
	}
	return mode
}

func (e *errState) enter(r *value.Run) {
	e.saved = maps.Clone(currentModes(r))
	maps.Copy(currentModes(r), e.changes)
}
