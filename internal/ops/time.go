package ops

import "github.com/numjit/numjit/dtype"

// resolveTime chooses u's loop when an operand or the requested dtype is a date or
// a duration. It returns nil if there is none. Resolve checks the casts.
func resolveTime(u *Ufunc, in []Operand, dt dtype.DType) *Loop {
	if u != Where {
		return nil
	}
	if dt.IsZero() {
		dt = commonType(in[1:])
	}
	return u.intern([]dtype.DType{dtype.Bool, dt, dt}, []dtype.DType{dt}, u.cost, u.all)
}

// castTime is Cast where v or its target is a date or a duration.
func (e Emitter) castTime(v Val, to dtype.DType) Val {
	if classOf(v.DType) == timeClass {
		v.DType = dtype.Int64
	}
	if classOf(to) != timeClass {
		return e.Cast(v, to)
	}
	return Val{DType: to, Re: e.Cast(v, dtype.Int64).Re}
}
