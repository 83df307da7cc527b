package ops

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
)

// resolveText resolves a call like "add i1 int dtype=f4", and spells the loop as NumPy's types does.
func resolveText(call string) (loop string, err error) {
	defer fault.Catch(&err)
	words := strings.Fields(call)
	var in []Operand
	var dt dtype.DType
	for _, word := range words[1:] {
		if name, ok := strings.CutPrefix(word, "dtype="); ok {
			dt = dtype.MustParse(name)
		} else {
			in = append(in, Operand{dtype.MustParse(word), word == "int" || word == "float" || word == "complex"})
		}
	}
	l := Lookup(words[0]).Resolve(in, dt, dtype.SameKind)
	for _, dt := range l.In {
		loop += string(dt.Char())
	}
	return fmt.Sprintf("%s->%c", loop, l.Out[0].Char()), nil
}

func TestResolve(t *testing.T) {
	for call, want := range map[string]string{
		"add i1 u1": "hh->h", "add i8 u8": "dd->d", "add u1 int": "BB->B", "add ? int": "ll->l",
		"add i1 float": "dd->d", "add f2 float": "ee->e", "add f4 complex": "FF->F", "add >f4 i2": "ff->f",
		"add f8 f8 dtype=f4": "ff->f", "true_divide i1 i1": "dd->d", "divide f2 i1": "ee->e",
		"floor_divide ? ?": "bb->b", "sqrt u1": "e->e", "sqrt i2": "f->f", "sqrt int": "d->d",
		"atan2 i1 int": "ee->e", "atan2 i1 float": "dd->d", "abs c8": "F->f", "floor i4": "i->i",
		"less i1 u8": "lL->?", "less f4 float": "ff->?", "logical_and f8 c8": "??->?",
		"ldexp f4 i8": "fl->f", "ldexp f2 int": "ei->e", "float_power f2 f2": "dd->d",
		"where f8 u1 int": "?BB->B", "clip u1 int float": "ddd->d", "bitwise_count i8": "l->B",
	} {
		if got, err := resolveText(call); got != want {
			t.Errorf("%s: got %s, %v; want %s", call, got, err, want)
		}
	}
}

func TestResolveFails(t *testing.T) {
	for call, want := range map[string]*fault.Kind{
		"subtract ? ?": fault.Type, "negative ?": fault.Type, "invert f8": fault.Type, "bitwise_and i8 u8": fault.Type,
		"floor c16": fault.Type, "sin U3": fault.Type, "ldexp f8 f8": fault.Type, "sqrt f8 dtype=i8": fault.Type,
		"add f8 f8 dtype=i8": fault.Cast, "add i4 float dtype=i4": fault.Cast,
	} {
		_, err := resolveText(call)
		if !errors.Is(err, want) || !strings.Contains(err.Error(), strings.Fields(call)[0]) {
			t.Errorf("%s: got %v, want a fault of kind %q that names the ufunc", call, err, want)
		}
	}
}

func TestRepeatedResolveDoesNotAllocate(t *testing.T) {
	allocations := testing.AllocsPerRun(10, func() {
		Add.Resolve([]Operand{{DType: dtype.Float32}, {dtype.Int64, true}}, dtype.DType{}, dtype.SameKind)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkResolve(b *testing.B) {
	for b.Loop() {
		Add.Resolve([]Operand{{DType: dtype.Float32}, {dtype.Int64, true}}, dtype.DType{}, dtype.SameKind)
	}
}
