package jitcode

// hostOf returns the function that carries out an instruction on objects or raw
// memory, so that the interpreter and compiled traces share one definition.
func hostOf(in *Instr) *Func {
	switch {
	case in.Op < ResidualCall:
		return nil
	case in.Op == ResidualCall:
		return in.Args[0].(*Func)
	case in.Op == GuardClass:
		return classOf
	case in.Op == AssertNotNone:
		return assertNotNone
	}
	f := &Func{Name: in.Name, Effect: CannotRaise}
	if in.Pure {
		f.Effect = Elidable
	}
	switch d := in.Descr().(type) {
	case *Size:
		f.Call = func(*Call) Value { return RefValue(d.Make()) }
	case *Field:
		f.Name += " " + d.Name
		f.Unobserved = d == CellValue
		f.Call, f.Pure = fieldAccess(in, d), d.Pure && in.Op == GetField
	case *Array:
		f.Call, f.Pure = arrayAccess(in, d), d.Pure && in.Op == GetItem
	}
	return f
}

var classOf = &Func{Name: "guard_class", Call: func(c *Call) Value { return IntValue(c.M.Class(c.R[0])) }}

var assertNotNone = &Func{Name: "assert_not_none", Call: func(c *Call) Value {
	if c.R[0] == nil {
		Faultf("assert_not_none of null")
	}
	return Value{}
}}

func fieldAccess(in *Instr, d *Field) func(*Call) Value {
	switch in.Op {
	case GetField:
		return func(c *Call) Value { return d.Read(c.R[0]) }
	case SetField:
		return func(c *Call) Value { d.Write(c.R[0], c.last(in.Kinds[1])); return Value{} }
	case ForceQuasi:
		return func(c *Call) Value { c.M.Mutate(c.R[0], d); return Value{} }
	}
	return func(c *Call) Value {
		if d.Raw == nil {
			Faultf("raw field %s is not bound", d.Name)
		}
		return IntValue(d.Raw(c.I[0]))
	}
}

func arrayAccess(in *Instr, d *Array) func(*Call) Value {
	scale := int64(1)
	if in.Scaled {
		scale = int64(d.Width())
	}
	switch in.Op {
	case NewArray:
		return func(c *Call) Value { return RefValue(d.Make(c.I[0])) }
	case ArrayLen:
		return func(c *Call) Value { return IntValue(int64(d.length(c.R[0]))) }
	case GetItem:
		return func(c *Call) Value { return d.Read(c.R[0], c.I[0]) }
	case SetItem:
		return func(c *Call) Value { d.Write(c.R[0], c.I[0], c.last(in.Kinds[2])); return Value{} }
	case RawLoad:
		return func(c *Call) Value { return Value{Bits: d.narrow(load(c.M.Bytes(c.I[0]+c.I[1]*scale, d.Width())))} }
	}
	return func(c *Call) Value {
		store(c.M.Bytes(c.I[0]+c.I[1]*scale, d.Width()), c.last(in.Kinds[2]).Bits)
		return Value{}
	}
}
