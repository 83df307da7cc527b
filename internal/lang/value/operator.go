package value

// Op is an operator, possibly marked [Temp].
type Op uint8

// The binary operators, the comparisons and the unary operators.
const (
	Add Op = iota
	Sub
	Mul
	Div
	FloorDiv
	Mod
	Pow
	MatMul
	And
	Or
	Xor
	LShift
	RShift
	DivMod
	Lt
	Le
	Eq
	Ne
	Gt
	Ge
	Neg
	Pos
	Invert
	Abs
	NumOps
)

// Temp marks an operation whose result goes straight into another, and so may be
// a [Virtual].
const Temp Op = 1 << 7

var opSymbols = [NumOps]string{
	"+", "-", "*", "/", "//", "%", "**", "@", "&", "|", "^", "<<", ">>", "divmod()",
	"<", "<=", "==", "!=", ">", ">=", "unary -", "unary +", "unary ~", "abs()",
}

func (op Op) String() string { return opSymbols[op&^Temp] }

// IsComparison reports whether op, which is not marked Temp, compares.
func (op Op) IsComparison() bool { return Lt <= op && op <= Ge }

// Binary is x op y, for arithmetic and comparisons.
func Binary(r *Run, op Op, x, y any) any {
	plain := op &^ Temp
	if v, ok := numberBinary(r, plain, x, y); ok {
		return v
	}
	if v, ok := alikeBinary(r, plain, x, y); ok {
		return v
	}
	if plain == Mod {
		if v, ok := interpolate(r, x, y); ok {
			return v
		}
	}
	tx, ty := TypeOf(x), TypeOf(y)
	if tx.Class != nil || ty.Class != nil {
		if tx.Decays() || ty.Decays() {
			return Binary(r, op, Decayed(x), Decayed(y))
		}
		return overloaded(r, op&^Temp, x, y)
	}
	if ty.Fuses {
		tx, ty = ty, tx
	}
	for _, t := range [...]*Type{tx, ty} {
		if t.Binary == nil {
			continue
		}
		if v, ok := t.Binary(r, op, x, y); ok {
			return v
		}
	}
	x, y = Force(r, x), Force(r, y)
	if plain.IsComparison() {
		return compare(r, plain, x, y)
	}
	v, ok := containerBinary(r, plain, x, y)
	if !ok {
		Raise(TypeError, "unsupported operand type(s) for %s: '%s' and '%s'", op, TypeName(x), TypeName(y))
	}
	return v
}

// InPlace is x op= y. It returns the value to store back.
func InPlace(r *Run, op Op, x, y any) any {
	if v, ok := numberBinary(r, op, x, y); ok {
		return v
	}
	if v, ok := containerInPlace(r, op, x, y); ok {
		return v
	}
	if t := TypeOf(x); t.InPlace != nil {
		if !t.Fuses {
			y = Force(r, y)
		}
		if v, ok := t.InPlace(r, op, x, y); ok {
			return v
		}
	}
	return Binary(r, op, x, y)
}

// Unary is op x.
func Unary(r *Run, op Op, x any) any {
	if v, ok := numberUnary(r, op&^Temp, x); ok {
		return v
	}
	if t := TypeOf(x); t.Unary != nil {
		if v, ok := t.Unary(r, op, x); ok {
			return v
		}
	}
	panic(NewException(TypeError, "bad operand type for %s: '%s'", op, TypeName(x)))
}

// alikeBinary is the short way for two strings, tuples, lists or sets.
func alikeBinary(r *Run, op Op, x, y any) (any, bool) {
	switch a := x.(type) {
	case string:
		if b, ok := y.(string); ok && op == Add {
			return Concat(r, a, b), true
		} else if ok && op.IsComparison() {
			return Compared(op, a, b), true
		}
	case Tuple:
		if b, ok := y.(Tuple); ok && op.IsComparison() {
			return compareItems(r, op, a, b), true
		} else if ok && op == Add {
			return concat(r, x, y)
		}
	case *List:
		if b, ok := y.(*List); ok && op.IsComparison() {
			return compareItems(r, op, a.Items, b.Items), true
		} else if ok && op == Add {
			return concat(r, x, y)
		}
	case *Set:
		if b, ok := y.(*Set); ok && (op == Sub || And <= op && op <= Xor) {
			return a.Combine(r, op, b)
		}
	}
	return nil, false
}

func containerBinary(r *Run, op Op, x, y any) (any, bool) {
	switch op {
	case Add:
		return concat(r, plainTuple(x), plainTuple(y))
	case Mul:
		if v, ok := repeat(r, plainTuple(x), y); ok {
			return v, true
		}
		return repeat(r, plainTuple(y), x)
	}
	if a, ok := x.(*Dict); ok && op == Or && TypeOf(y) == DictType {
		merged := a.Clone(r)
		merged.Update(r, y)
		return merged, true
	}
	return combineSets(r, op, x, y)
}

func containerInPlace(r *Run, op Op, x, y any) (any, bool) {
	switch x := x.(type) {
	case *List:
		if t := TypeOf(y); t.IsSubclass(ArrayType) {
			break // as in Python, the other operand's own operator comes first
		} else if t.Class != nil && t.Class.operators[Right][op] != nil && !t.Class.LeavesToNative(op.methodName(Right)) {
			if v := applyOperator(r, op, Right, y, x); !IsNotImplemented(v) {
				return v, true
			}
		}
		if _, isScalar := y.(Scalar); op == Add && !isScalar {
			x.Extend(r, y)
			return x, true
		}
		if _, ok := AsIndex(y); ok && op == Mul {
			x.move(repeatItems(r, x.Items, Int(y)))
			return x, true
		}
	case *Dict:
		if op == Or {
			x.Update(r, Force(r, y))
			return x, true
		}
	case *Set:
		if y, ok := y.(*Set); ok && !x.Frozen {
			return x, x.CombineInPlace(r, op, y)
		}
	}
	return nil, false
}

// plainTuple returns x, or its items if it is a named tuple.
func plainTuple(x any) any {
	if t, ok := x.(*NamedTuple); ok {
		return t.Items
	}
	return x
}
