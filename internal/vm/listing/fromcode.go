package listing

import (
	"fmt"
	"strings"

	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// FromCode returns the listing of code that was not read from one, and that takes so
// many references. describe names a constant reference. Large code exceeds the limits
// of the format, and then prints but does not parse.
func FromCode(code *jitcode.Code, arguments int, describe func(any) string) *Listing {
	l := &Listing{Name: code.Name}
	entry := line{op: jitcode.Lookup(liveName), added: true}
	for n := range arguments {
		entry.args = append(entry.args, registerArg(jitcode.Reg(jitcode.Ref, n)))
	}
	if arguments > 0 {
		l.lines = append(l.lines, entry)
	}
	targets := map[int]bool{}
	for _, pc := range code.Labels {
		targets[int(pc)] = true
	}
	d := disassembler{code, describe}
	for pc, in := range code.Instrs {
		if targets[pc] {
			l.lines = append(l.lines, line{label: fmt.Sprint(pc)})
		}
		ln := line{op: in.Opcode}
		for i, x := range in.Args {
			ln.args = append(ln.args, d.argument(in.Operands[i], x))
		}
		if in.Result != jitcode.Void {
			ln.result = registerArg(in.To)
		}
		l.lines = append(l.lines, ln)
	}
	l.numberLabels()
	l.addLiveLines(false)
	l.tidy()
	l.computeLiveSets()
	l.Encode(Inline)
	return l
}

type disassembler struct {
	code     *jitcode.Code
	describe func(any) string
}

func (d disassembler) argument(letter byte, x any) arg {
	switch x := x.(type) {
	case jitcode.List:
		a := arg{form: list, kind: listKind(letter)}
		for _, item := range x {
			a.items = append(a.items, d.value(item))
		}
		return a
	case jitcode.Operand:
		return d.value(x)
	case jitcode.Label:
		return arg{form: label, text: fmt.Sprint(d.code.Labels[x])}
	case *jitcode.Func:
		return arg{form: Function, text: "$<* fn " + x.Name + ">"}
	case *jitcode.CallDescr:
		return arg{form: callDescr, text: fmt.Sprintf("<CallDescr(%s) EF=%d>", x.Args, x.Effect), descr: x}
	case *jitcode.Field:
		return arg{form: Field, text: "FieldDescr<" + x.Name + ">"}
	case *jitcode.Size:
		return arg{form: Size, text: "<SizeDescr " + x.Name + ">"}
	}
	panic(fmt.Sprintf("listing: compiled scripts have no %T", x))
}

func (d disassembler) value(x jitcode.Operand) arg {
	if !x.Const {
		return registerArg(x)
	}
	switch v := d.code.Constants[x.Index]; x.Kind {
	case jitcode.Int:
		return arg{form: number, kind: x.Kind, text: fmt.Sprint("$", v.Int())}
	case jitcode.Float:
		return arg{form: number, kind: x.Kind, text: "$" + pytext.Repr(v.Float())}
	default:
		return arg{form: Object, kind: x.Kind, text: "$<* struct " + plainText(d.describe(v.Ref)) + ">"}
	}
}

// plainText shortens text, and replaces what would upset the syntax of an operand.
func plainText(text string) string {
	text = strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' || strings.ContainsRune(`<>[]()'"\`, r) {
			return '?'
		}
		return r
	}, fmt.Sprintf("%.40s", text))
	return strings.ReplaceAll(text, "_vtable", "?vtable")
}
