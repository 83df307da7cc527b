package value

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/format/pytext"
)

// Str is str(x).
func Str(r *Run, x any) string {
	switch x := x.(type) {
	case string:
		return x
	case *Exception:
		if x.Class.Class == nil {
			r.Enter()
			defer r.Leave()
			return x.Message(r)
		}
	}
	if t := TypeOf(x); t.Str != nil {
		return t.Str(r, Force(r, x))
	}
	return Repr(r, x)
}

// Repr is repr(x).
func Repr(r *Run, x any) string {
	switch x := x.(type) {
	case nil:
		return "None"
	case bool:
		if x {
			return "True"
		}
		return "False"
	case int:
		return strconv.Itoa(x)
	case uint:
		return strconv.FormatUint(uint64(x), 10)
	case *big.Int:
		if x.Sign() < 0 {
			return "-" + bigDigits(r, x, 10)
		}
		return bigDigits(r, x, 10)
	case float64:
		return pytext.Repr(x)
	case complex128:
		return pytext.ComplexRepr(x)
	case string:
		return pytext.Quote(x)
	case Bytes:
		return pytext.QuoteBytes(string(x))
	case EllipsisValue:
		return "Ellipsis"
	case Range:
		if x.Step == 1 {
			return fmt.Sprintf("range(%d, %d)", x.Start, x.Stop)
		}
		return fmt.Sprintf("range(%d, %d, %d)", x.Start, x.Stop, x.Step)
	}
	if t := TypeOf(x); t.Repr != nil {
		return t.Repr(r, Force(r, x))
	}
	return containerRepr(r, x)
}

func containerRepr(r *Run, x any) string {
	switch x := x.(type) {
	case Tuple:
		if len(x) == 1 {
			return "(" + joinRepr(r, x) + ",)"
		}
		return "(" + joinRepr(r, x) + ")"
	case *List:
		return "[" + r.unlessPrinting(x, func() string { return joinRepr(r, x.Items) }) + "]"
	case *Dict:
		return "{" + r.unlessPrinting(x, func() string { return dictRepr(r, x) }) + "}"
	case *DictView:
		return TypeName(x) + "([" + r.unlessPrinting(x, func() string { return joinRepr(r, Collect(r, x)) }) + "])"
	case *Set:
		return setRepr(r, x)
	case *NamedTuple:
		return x.Name + "(" + join(r, len(x.Items), func(i int) string { return x.Fields[i] + "=" + Repr(r, x.Items[i]) }) + ")"
	case Slice:
		return "slice(" + joinRepr(r, Tuple{x.Start, x.Stop, x.Step}) + ")"
	case *Exception:
		return x.Class.Name + "(" + joinRepr(r, x.Args) + ")"
	}
	return objectRepr(x)
}

func objectRepr(x any) string {
	switch x := x.(type) {
	case *Type:
		return "<class '" + x.QualifiedName() + "'>"
	case *Module:
		return "<module '" + x.Name + "'>"
	case *Builtin:
		return "<built-in function " + x.Name + ">"
	case *Method:
		return "<built-in method " + x.Fn.Name + " of " + TypeName(x.Self) + " object>"
	case *Mapped, *Filtered, *Reversed:
		return "<" + TypeName(x) + " object>"
	case *funcIterator:
		return "<" + x.name + " object>"
	}
	return "<" + TypeOf(x).QualifiedName() + " object at " + Address(x) + ">"
}

// unlessPrinting returns text(), or "..." for a container that lies inside itself.
func (r *Run) unlessPrinting(container any, text func() string) string {
	if slices.Contains(r.printing, container) {
		return "..."
	}
	r.printing = append(r.printing, container)
	defer func() { r.printing = r.printing[:len(r.printing)-1] }()
	return text()
}

func dictRepr(r *Run, d *Dict) string {
	entries := slices.DeleteFunc(d.Clone(r).entries, func(e entry) bool { return e.deleted }) // which no __repr__ can change
	return join(r, len(entries), func(i int) string { return Repr(r, entries[i].key) + ": " + Repr(r, entries[i].value) })
}

func setRepr(r *Run, s *Set) string {
	if s.Len() == 0 {
		return TypeName(s) + "()"
	}
	text := "{" + joinRepr(r, Collect(r, s)) + "}"
	if s.Frozen {
		return "frozenset(" + text + ")"
	}
	return text
}

func joinRepr(r *Run, items []any) string {
	return join(r, len(items), func(i int) string { return Repr(r, items[i]) })
}

func join(r *Run, n int, part func(i int) string) string {
	r.Enter()
	defer r.Leave()
	var b strings.Builder
	for i := range n {
		if i > 0 {
			b.WriteString(", ")
		}
		WriteText(r, &b, part(i))
	}
	return b.String()
}

// ASCII is ascii(x).
func ASCII(r *Run, x any) string {
	return pytext.LookupCodec("ascii").Encode(Repr(r, x), "backslashreplace")
}
