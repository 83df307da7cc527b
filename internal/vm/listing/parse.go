package listing

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

// Limits of the format. An operand is one byte, and a jump target two.
const (
	maxRegisters = 256 // of one kind, counting its distinct constants
	maxListItems = 255
	maxTarget    = 1<<16 - 1
	maxLines     = 1 << 16
)

// Parse reads and checks a listing. It supplies the offsets, barriers and -live- lines
// that a person may leave out, and numbers the labels in order. The error is an *Error.
func Parse(name, text string) (_ *Listing, err error) {
	defer catch(name, &err)
	l := &Listing{Name: name}
	number := 0
	for text := range strings.Lines(text) {
		number++
		if text = strings.TrimSpace(text); text == "" || text[0] == '#' {
			continue
		}
		if len(l.lines) == maxLines {
			fail(number, "a listing has at most %d lines", maxLines)
		}
		l.lines = append(l.lines, parser(number).line(text))
	}
	if len(l.lines) == 0 {
		fail(1, "the listing is empty")
	}
	l.check()
	return l, nil
}

// A parser is the number of the line being parsed.
type parser int

func (p parser) fail(format string, args ...any) { fail(int(p), format, args...) }

var patterns = sync.OnceValue(func() (p struct{ line, label, call, array *regexp.Regexp }) {
	p.line = regexp.MustCompile(`^(?:(\d{1,9})\s+)?(\S+)\s*(.*?)(?:\s*->\s*(%\S*))?$`)
	p.label = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	p.call = regexp.MustCompile(`^<CallDescr\(([irfS]*)\)\s+EF=([0-7])(?:\s+(\w+))?>$`)
	p.array = regexp.MustCompile(`^<Array([FSUP])\s+([1248])>$`)
	return p
})

func (p parser) line(text string) line {
	if i := strings.IndexFunc(text, func(r rune) bool { return r > '~' || r < ' ' && r != '\t' }); i >= 0 {
		p.fail("a listing is ASCII text, but column %d is not", i+1)
	}
	parts := patterns().line.FindStringSubmatch(text)
	head, operands, result := parts[2], p.split(parts[3]), parts[4]
	l := line{number: int(p), offset: noOffset}
	if parts[1] != "" {
		l.offset, _ = strconv.Atoi(parts[1])
	}
	if name, isLabel := strings.CutSuffix(head, ":"); isLabel || head == barrierText {
		if len(operands) > 0 || result != "" {
			p.fail("%.40s must be alone on its line", head)
		}
		if isLabel {
			l.label = p.label(name).text
		}
		return l
	}
	if l.op = jitcode.Lookup(head); l.op == nil {
		p.fail("unknown opcode %.40q", head)
	}
	l.args, l.result = p.operands(l.op, operands), p.result(l.op, result)
	return l
}

// split cuts text at the commas outside brackets and quotes.
func (p parser) split(text string) (parts []string) {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	depth, start, quote := 0, 0, byte(0)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case c == '<' || c == '[' || c == '(':
			depth++
		case c == '>' || c == ']' || c == ')':
			depth--
		case c == ',' && depth == 0:
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	if depth != 0 || quote != 0 {
		p.fail("unbalanced brackets or quotes")
	}
	return append(parts, strings.TrimSpace(text[start:]))
}

func (p parser) operands(op *jitcode.Opcode, texts []string) []arg {
	args := make([]arg, len(texts))
	if op.Name == liveName {
		for i, text := range texts {
			args[i] = p.register(text)
		}
		return sortedSet(args)
	}
	if len(texts) != len(op.Operands) {
		p.fail("%s takes %d operands, not %d", op.Name, len(op.Operands), len(texts))
	}
	for i, text := range texts {
		args[i] = p.operand(op.Operands[i], text)
	}
	return args
}

func (p parser) result(op *jitcode.Opcode, text string) arg {
	switch {
	case op.Result == jitcode.Void && text == "":
		return arg{}
	case op.Result == jitcode.Void:
		p.fail("%s has no result", op.Name)
	case text == "":
		p.fail("%s needs a result register: -> %%%c0", op.Name, op.Result)
	}
	return p.ofKind(op.Result, p.register(text))
}

// operand parses text as what a letter of jitcode.Opcode.Operands asks for.
func (p parser) operand(letter byte, text string) arg {
	switch letter {
	case 'i', 'r', 'f':
		return p.ofKind(jitcode.Kind(letter), p.value(text))
	case 'I', 'R', 'F':
		return p.list(letter, text)
	case 'L':
		return p.label(text)
	case 'h':
		return p.symbol(Function, text, "$<* fn ", ">")
	case 'j':
		return p.symbol(Callee, text, "<JitCode '", "'>")
	case 'd':
		return p.symbol(Field, text, "FieldDescr<", ">")
	case 's':
		return p.opaque(Size, text, "SizeDescr")
	case 'a':
		return p.arrayDescr(text)
	case 'c':
		return p.callDescr(text)
	}
	return p.table(text)
}

func kindName(k jitcode.Kind) string {
	return map[jitcode.Kind]string{jitcode.Int: "an integer", jitcode.Ref: "a reference", jitcode.Float: "a float"}[k]
}

func (p parser) ofKind(want jitcode.Kind, a arg) arg {
	if a.kind != want {
		p.fail("wrong kind: %.60s is %s, where %s is needed", a, kindName(a.kind), kindName(want))
	}
	return a
}

func (p parser) register(text string) arg {
	if len(text) > 2 && text[0] == '%' && strings.Contains("irf", text[1:2]) {
		if n, err := strconv.ParseUint(text[2:], 10, 31); err == nil && n < maxRegisters {
			return arg{form: register, kind: jitcode.Kind(text[1]), index: int(n)}
		}
	}
	p.fail("%.40q is not a register: they are %%i, %%r or %%f and a number below %d", text, maxRegisters)
	return arg{}
}

// value parses a register or a constant.
func (p parser) value(text string) arg {
	spelling, isConstant := strings.CutPrefix(text, "$")
	switch {
	case !isConstant:
		return p.register(text)
	case strings.HasPrefix(spelling, "<* fn "):
		return p.symbol(Function, text, "$<* fn ", ">")
	case strings.HasPrefix(spelling, "<"):
		a := p.symbol(Object, text, "$<* struct ", ">")
		a.kind = jitcode.Ref
		if strings.HasSuffix(a.name, "_vtable") {
			a.form, a.kind = Class, jitcode.Int
		}
		return a
	}
	a := arg{form: number, kind: jitcode.Int, text: text}
	if n, ok := integer(spelling); ok {
		a.value = jitcode.IntValue(n)
		return a
	}
	f, err := strconv.ParseFloat(spelling, 64)
	if err != nil || !strings.ContainsAny(spelling, ".en") {
		p.fail("%.40q is not a constant that fits 64 bits", text)
	}
	a.kind, a.value = jitcode.Float, jitcode.FloatValue(f)
	return a
}

// integer parses a number, a boolean or a character.
func integer(text string) (int64, bool) {
	switch {
	case text == "True":
		return 1, true
	case text == "False":
		return 0, true
	case strings.HasPrefix(text, "'"), strings.HasPrefix(text, `"`):
		c, _, rest, err := strconv.UnquoteChar(text[1:], text[0])
		return int64(c), err == nil && rest == text[:1] && c <= unicode.MaxLatin1
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil
}

func (p parser) between(text, prefix, suffix string) string {
	inner, starts := strings.CutPrefix(text, prefix)
	inner, ends := strings.CutSuffix(inner, suffix)
	if !starts || !ends {
		p.fail("expected %s...%s, found %.60q", prefix, suffix, text)
	}
	return inner
}

func (p parser) symbol(form Form, text, prefix, suffix string) arg {
	return arg{form: form, kind: jitcode.Int, text: text, name: p.between(text, prefix, suffix)}
}

// opaque parses a descr whose text is only an identity, and mentions one of the words.
func (p parser) opaque(form Form, text string, words ...string) arg {
	a := p.symbol(form, text, "<", ">")
	if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) }) {
		p.fail("expected %s, found %.60q", strings.Join(words, " or "), text)
	}
	return a
}

func (p parser) arrayDescr(text string) arg {
	m := patterns().array.FindStringSubmatch(text)
	if m == nil {
		return p.opaque(Array, text, "ArrayDescr", "InteriorFieldDescr")
	}
	a := p.symbol(Array, text, "<", ">")
	a.descr = &jitcode.Array{Name: a.name, ItemSize: int(m[2][0] - '0'), Signed: m[1] == "S"}
	if m[1] == "P" {
		a.kind = jitcode.Ref
	} else if m[1] == "F" && m[2] == "8" {
		a.kind = jitcode.Float
	}
	return a
}

func (p parser) callDescr(text string) arg {
	m := patterns().call.FindStringSubmatch(text)
	if m == nil {
		p.fail("expected a call descr such as <CallDescr(ri) EF=5>, found %.60q", text)
	}
	return arg{form: callDescr, text: text, descr: &jitcode.CallDescr{Args: m[1], Effect: jitcode.Effect(m[2][0] - '0'), Tag: m[3]}}
}

func listKind(letter byte) jitcode.Kind { return jitcode.Kind(unicode.ToLower(rune(letter))) }

func (p parser) list(letter byte, text string) arg {
	a := arg{form: list, kind: listKind(letter)}
	items := p.split(p.between(text, string(letter)+"[", "]"))
	if len(items) > maxListItems {
		p.fail("a list has at most %d items", maxListItems)
	}
	for _, item := range items {
		a.items = append(a.items, p.ofKind(a.kind, p.value(item)))
	}
	return a
}

func (p parser) label(text string) arg {
	if !patterns().label.MatchString(text) {
		p.fail("expected a label, found %.40q", text)
	}
	return arg{form: label, text: text}
}

func (p parser) table(text string) arg {
	a := arg{form: table}
	for _, entry := range p.split(p.between(text, "<SwitchDictDescr", ">")) {
		keyText, target, _ := strings.Cut(entry, ":")
		key, ok := integer(strings.TrimSpace(keyText))
		if !ok {
			p.fail("expected a case such as 1:L4, found %.40q", entry)
		}
		c := p.label(strings.TrimSpace(target))
		c.value = jitcode.IntValue(key)
		a.items = append(a.items, c)
	}
	slices.SortFunc(a.items, func(x, y arg) int { return cmp.Compare(x.value.Int(), y.value.Int()) })
	for i := 1; i < len(a.items); i++ {
		if key := a.items[i].value.Int(); key == a.items[i-1].value.Int() {
			p.fail("the switch has two cases for %d", key)
		}
	}
	return a
}
