package delimited

import (
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/govalue"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// inPlace returns a, or if it holds objects a dense copy, whose own elements Write gives to its printer.
func inPlace(env *core.Env, a *core.Array) *core.Array {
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
	if strings.ContainsRune("sra", rune(v.Verb)) || dt != dtype.Object {
		return v.printer(dt, str, repr)
	}
	number := dtype.Float64
	if strings.ContainsRune("diuoxX", rune(v.Verb)) {
		number = dtype.Int64
	}
	printer := v.printer(number, nil, nil)
	return func(text []byte, p unsafe.Pointer) []byte {
		x := load(dt, p)
		if _, isText := x.(string); isText || x == nil {
			v.printer(dt, nil, nil) // which says what is wrong
		}
		return printer(text, npcall.Header(np.NewArray((*np.Array)(element.Within(a, dt, p)), np.WithDType(number), np.Option(core.WithEnv(env)))).Data())
	}
}
