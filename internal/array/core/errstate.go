package core

import (
	"cmp"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
)

// An ErrState says which floating-point errors operations look for. One that an Env points to is never changed.
type ErrState struct {
	Checked fault.FloatErrors
	// Handle is told of one kind among those raised, after the work is done. If it is nil, the call fails.
	Handle func(kind, raised fault.FloatErrors, operation string)

	chosen bool // Checked was given, even if it is empty
}

// within returns s, with what it leaves open taken from outer. Either may be nil.
func (s *ErrState) within(outer *ErrState) *ErrState {
	if s == nil || outer == nil || s == outer {
		return cmp.Or(s, outer)
	}
	merged := *s
	if !s.chosen && s.Checked == 0 {
		merged.Checked, merged.chosen = outer.Checked, outer.chosen
	}
	if s.Handle == nil {
		merged.Handle = outer.Handle
	}
	return &merged
}

// Checked returns the floating-point errors that operations made in e must look for.
func (e *Env) Checked() fault.FloatErrors {
	if e == nil || e.ErrState == nil {
		return 0
	}
	return e.ErrState.Checked
}

// ChecksConversion reports whether overflows are looked for, and a float64 may be too large for dt.
func (e *Env) ChecksConversion(dt dtype.DType) bool {
	return e.Checked()&fault.Over != 0 && dt.IsInexact() && dt.Real().ItemSize() < 8
}

// Unchecked returns an environment like e, for steps whose NaNs and infinities are no errors.
func (e *Env) Unchecked() *Env {
	if e.Checked() == 0 {
		return e
	}
	d := e.derive()
	s := d.editErrState()
	s.Checked, s.chosen = 0, true
	return d
}

// ReportingAs returns an environment like e, in which every error is that of the named operation.
func (e *Env) ReportingAs(operation string) *Env {
	if e.Checked() == 0 {
		return e
	}
	d := e.derive()
	outer := e.ErrState
	d.editErrState().Handle = func(kind, raised fault.FloatErrors, _ string) { outer.handle(kind, raised, operation) }
	return d
}

func (s *ErrState) handle(kind, raised fault.FloatErrors, operation string) {
	if s == nil || s.Handle == nil {
		panic(kind.In(operation))
	}
	s.Handle(kind, raised, operation)
}

// editErrState gives e, which nothing else has seen yet, a state of its own.
func (e *Env) editErrState() *ErrState {
	s := new(ErrState)
	if e.ErrState != nil {
		*s = *e.ErrState
	}
	e.ErrState = s
	return s
}

// Report hands each of the errors that an operation raised to the handler.
func (e *Env) Report(raised fault.FloatErrors, operation string) {
	for kind := fault.Divide; kind <= fault.Invalid; kind <<= 1 {
		switch {
		case raised&kind == 0:
		case e == nil:
			panic(kind.In(operation))
		default:
			e.ErrState.handle(kind, raised, operation)
		}
	}
}

// setErrState applies the option WithErrState or WithErrCall.
func (c *Call) setErrState(o Option) {
	c.Env = c.Env.derive()
	s := c.Env.editErrState()
	switch v := o.value.(type) {
	case func(error):
		s.Handle = func(kind, _ fault.FloatErrors, operation string) { v(kind.In(operation)) }
		if v == nil {
			s.Handle = nil
		}
	case []string:
		s.Checked, s.chosen = 0, true
		for _, name := range v {
			s.Checked |= c.floatErrors(name)
		}
	}
}

func (c *Call) floatErrors(name string) fault.FloatErrors {
	for bit, known := range fault.FloatErrorKeywords {
		if name == known {
			return 1 << bit
		}
	}
	if name != "all" {
		c.Fail(fault.Value, "a floating-point error is 'divide', 'over', 'under', 'invalid' or 'all', not '%s'", name)
	}
	return fault.AllFloatErrors
}
