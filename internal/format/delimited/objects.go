package delimited

import (
	"math/big"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/govalue"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// InPlace returns a, or if it holds objects a dense copy, whose own elements Write gives to its printer.
func InPlace(env *core.Env, a *core.Array) *core.Array {
	if !a.DType().HasObject() {
		return a
	}
	return npcall.Header((*np.Array)(a).Copy(np.Option(core.WithEnv(env))))
}

// objectPrinter prints the parts of a's elements that are objects or strings, of dtype dt.
func (v verb) objectPrinter(env *core.Env, a *core.Array, dt dtype.DType) Printer {
	load, objects := element.Loader(a), govalue.Of(env)
	str := func(text []byte, p unsafe.Pointer) []byte { return append(text, objects.Str(load(dt, p))...) }
	repr := func(text []byte, p unsafe.Pointer) []byte { return append(text, objects.Repr(load(dt, p))...) }
	if v.Verb == 'c' {
		return v.characterPrinter(dt, load)
	} else if strings.ContainsRune("sra", rune(v.Verb)) || dt != dtype.Object {
		return v.printer(dt, str, repr)
	}
	number := dtype.Float64
	if strings.ContainsRune("diuoxX", rune(v.Verb)) {
		number = dtype.Int64
	}
	printer := v.printer(number, nil, nil)
	return func(text []byte, p unsafe.Pointer) []byte {
		switch x := load(dt, p).(type) {
		case nil, string:
			panic(v.mismatch(dt))
		case float64:
			return v.printer(dtype.Float64, nil, nil)(text, unsafe.Pointer(&x))
		case uint:
			return v.printer(dtype.Uint64, nil, nil)(text, unsafe.Pointer(&x))
		case *big.Int:
			if number == dtype.Int64 && x != nil {
				return v.AppendDigits(text, new(big.Int).Abs(x).Append(nil, v.Base()), x.Sign() < 0)
			}
		}
		return printer(text, npcall.Header(np.NewArray((*np.Array)(element.Within(a, dt, p)), np.WithDType(number), np.Option(core.WithEnv(env)))).Data())
	}
}

// A table's rows are plain bytes. Until Array, an object or a string in them is its number, from 1, among the table's objects.

// parser is ParserFor for a leaf of t, which may be an object or a string.
func (t *Table) parser(dt dtype.DType) Parser {
	if !dt.HasObject() {
		return ParserFor(dt)
	}
	return func(cell string, p unsafe.Pointer) bool {
		t.store(dt, p, strings.Clone(cell))
		return true
	}
}

// store is the function of that name for a leaf of t.
func (t *Table) store(dt dtype.DType, p unsafe.Pointer, v any) {
	if !dt.HasObject() {
		store(dt, p, govalue.Of(t.env).Plain(v, dt))
		return
	}
	if a, ok := v.(*np.Array); ok && a.NDim() == 0 {
		v = a.AsType(dt, np.Option(core.WithEnv(t.env)))
	} else if s, ok := v.(string); ok {
		govalue.Of(t.env).Reserve(len(s))
	}
	if len(t.objects) == cap(t.objects) {
		t.objects = append(core.Zeros(t.env, dtype.Object, []int{2*len(t.objects) + 16}, nil).Objects()[:0], t.objects...)
	}
	t.objects = append(t.objects, v)
	element.Store(dtype.Int64, p, len(t.objects))
}

// resolve gives a, which has the bytes of t's rows, their objects and strings.
func (t *Table) resolve(a *core.Array) *core.Array {
	for row := range t.rows {
		t.env.Poll()
		for _, leaf := range t.Leaves {
			if leaf.Type.HasObject() {
				p := a.At(row*t.rowSize + leaf.Offset)
				if n := element.Load(dtype.Int64, p).(int); n > 0 {
					(*np.Array)(element.Within(a, leaf.Type, p)).Set(t.objects[n-1])
				}
			}
		}
	}
	return a
}
