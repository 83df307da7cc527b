package value

// Scratch is room for the arguments of one call.
type Scratch [5]any

// Borrow returns a Scratch. One that an exception keeps from Return is left to the collector.
func (r *Run) Borrow() *Scratch {
	if r.spare == 0 {
		return new(Scratch)
	}
	r.spare--
	return r.scratch[r.spare]
}

// Return takes back what Borrow gave.
func (r *Run) Return(s *Scratch) {
	if *s = (Scratch{}); r.spare < len(r.scratch) {
		r.scratch[r.spare] = s
		r.spare++
	}
}

// CallOne is fn(arg), without an allocation for the argument.
func CallOne(r *Run, fn, arg any) any {
	if f, ok := fn.(Callable); ok && !IsAbsent(arg) {
		return f.CallPair(Force(r, arg), Absent)
	}
	space := r.Borrow()
	space[0] = arg
	result := Call(r, fn, space[:1], nil)
	r.Return(space)
	return result
}
