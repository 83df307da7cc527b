package listing

import (
	"path/filepath"
	"strings"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A Symbol is something that a listing names and its host must supply.
type Symbol struct {
	Form Form
	Name string
	Call *jitcode.CallDescr // of a Function that is called
}

// A Resolver is asked about each mention of a symbol, in the order of the text. It
// returns what a symbol stands for: for an Object any value, for a Class an
// int64, and otherwise the *jitcode.Func, Callee, Field, Size or Array. Where it reports
// false, structs and arrays are the machine's own, and using a callee is a fault.
type Resolver func(Symbol) (any, bool)

// An Unknown is a prebuilt object that nothing has bound.
type Unknown struct{ Type string }

func (u *Unknown) String() string { return "<unbound " + u.Type + ">" }

// Symbols lists every mention of a symbol, in order.
func (l *Listing) Symbols() (symbols []Symbol) {
	for _, ln := range l.lines {
		ln.eachArg(func(a *arg) {
			if a.form >= Object {
				symbols = append(symbols, Symbol{Form: a.form, Name: a.name})
			}
		})
	}
	return symbols
}

// Link returns the listing as code. An instruction's position is its line in the file.
func (l *Listing) Link(resolve Resolver) (code *jitcode.Code, err error) {
	defer catch(l.Name, &err)
	return l.link(resolve), nil
}

type linker struct {
	*jitcode.Builder
	resolve Resolver // nil if the code is only for analysis
	line    *line
	labels  map[string]jitcode.Label
	descrs  map[string]any // by text, since that is their identity
}

func (l *Listing) link(resolve Resolver) *jitcode.Code {
	k := &linker{
		Builder: jitcode.NewBuilder(strings.TrimSuffix(filepath.Base(l.Name), ".jitcode"), l.Name), resolve: resolve,
		labels: map[string]jitcode.Label{}, descrs: map[string]any{},
	}
	for i := range l.lines {
		switch k.line = &l.lines[i]; {
		case k.line.isLabel():
			k.Place(k.label(k.line.label))
		case k.line.op != nil:
			k.instruction()
		}
	}
	return k.Finish()
}

func (k *linker) instruction() {
	args := make([]any, len(k.line.args))
	for i, a := range k.line.args {
		if k.line.op.Op == jitcode.ResidualCall && i == 0 {
			args[i] = k.function(a)
		} else {
			args[i] = k.argument(a)
		}
	}
	k.Pos.Line = int32(k.line.number)
	k.EmitTo(k.line.result.operand(), k.line.op.Name, args...)
}

func (k *linker) label(name string) jitcode.Label {
	if _, ok := k.labels[name]; !ok {
		k.labels[name] = k.NewLabel()
	}
	return k.labels[name]
}

func (k *linker) argument(a arg) any {
	switch a.form {
	case label:
		return k.label(a.text)
	case callDescr:
		return a.descr
	case list:
		items := jitcode.List{}
		for _, item := range a.items {
			items = append(items, k.value(item))
		}
		return items
	case table:
		cases := jitcode.SwitchTable{}
		for _, c := range a.items {
			cases = append(cases, jitcode.Case{Key: c.value.Int(), Target: k.label(c.text)})
		}
		return cases
	case Callee, Field, Size, Array:
		return k.descr(a)
	}
	return k.value(a)
}

func (k *linker) lookup(a arg, call *jitcode.CallDescr) (any, bool) {
	if k.resolve == nil {
		return nil, false
	}
	return k.resolve(Symbol{a.form, a.name, call})
}

func (k *linker) value(a arg) jitcode.Operand {
	switch a.form {
	case register:
		return a.operand()
	case number:
		return k.Const(a.kind, a.value)
	}
	bound, ok := k.lookup(a, nil)
	if a.form == Object {
		if !ok {
			bound = &Unknown{a.name}
		}
		return k.Ref(bound)
	}
	word, ok := bound.(int64)
	if !ok && k.resolve != nil {
		fail(k.line.number, "the constant %s is not bound", a)
	}
	return k.Int(word)
}

func (k *linker) function(a arg) *jitcode.Func {
	descr := k.line.args[len(k.line.args)-1].descr.(*jitcode.CallDescr)
	if f, ok := k.lookup(a, descr); ok {
		return f.(*jitcode.Func)
	}
	return &jitcode.Func{Name: a.name, Effect: jitcode.Anything}
}

func (k *linker) descr(a arg) any {
	if bound, ok := k.lookup(a, nil); ok {
		return bound
	}
	if _, ok := k.descrs[a.text]; !ok {
		k.descrs[a.text] = k.ownDescr(a)
	}
	return k.descrs[a.text]
}

// ownClasses is above the class words that hosts use.
const ownClasses = 1 << 32

func (k *linker) ownDescr(a arg) any {
	switch {
	case a.form == Callee:
		return &jitcode.Callee{Name: a.name}
	case a.form == Field:
		return &jitcode.Field{Name: a.name}
	case a.form == Size:
		return &jitcode.Size{Name: a.name, Class: ownClasses + int64(len(k.descrs))}
	case a.descr != nil:
		return a.descr
	}
	return &jitcode.Array{Name: a.name}
}
