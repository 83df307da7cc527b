package listing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

// check finds the mistakes that span lines, and completes the listing.
func (l *Listing) check() {
	numbered := slices.ContainsFunc(l.lines, func(ln line) bool { return ln.offset != noOffset })
	hasLive := slices.ContainsFunc(l.lines, func(ln line) bool { return ln.isLive() })
	l.checkFlow()
	for i := range l.lines {
		l.lines[i].checkDescrs()
	}
	l.checkReturns()
	l.numberLabels()
	l.encoding = l.detectEncoding(numbered)
	l.addLiveLines(numbered && hasLive)
	l.checkOffsets(hasLive)
	l.tidy()
	l.computeLiveSets()
	l.setOffsets()
	l.checkLimits()
}

// checkFlow checks what follows what.
func (l *Listing) checkFlow() {
	reachable, afterCall := true, false
	for _, ln := range l.lines {
		switch {
		case ln.isBarrier() && reachable:
			fail(ln.number, "control reaches this barrier")
		case ln.isLive(), ln.isLabel():
			reachable = true
		case ln.op != nil:
			if ln.op.Op == jitcode.CatchException && !afterCall {
				fail(ln.number, "catch_exception must follow a call")
			}
			reachable, afterCall = !ln.op.Ends(), ln.op.Op == jitcode.InlineCall || ln.op.Op == jitcode.ResidualCall || ln.op.Op == jitcode.Yield
		}
	}
	if reachable {
		fail(l.lines[len(l.lines)-1].number, "control runs past the last line")
	}
}

func (l *line) returns() bool { return l.op != nil && l.op.Op == jitcode.Return }

// Result returns the kind of what the listing returns.
func (l *Listing) Result() jitcode.Kind {
	for _, ln := range l.lines {
		if ln.returns() && len(ln.args) > 0 {
			return ln.args[0].kind
		}
	}
	return jitcode.Void
}

func (l *Listing) checkReturns() {
	kind := l.Result()
	for _, ln := range l.lines {
		if ln.returns() && kind != jitcode.Void && ln.op.Operands != string(kind) {
			fail(ln.number, "wrong kind: %s in a listing that returns %s", ln.op.Name, kindName(kind))
		}
	}
}

// checkDescrs compares an instruction's descr with its other operands.
func (l *line) checkDescrs() {
	if len(l.args) == 0 {
		return
	}
	switch last := l.args[len(l.args)-1]; descr := last.descr.(type) {
	case *jitcode.CallDescr:
		var given []rune
		for _, a := range l.args {
			given = append(given, []rune(strings.Repeat(string(a.kind), len(a.items)))...)
		}
		wanted := []rune(strings.ReplaceAll(descr.Args, "S", "i"))
		if !slices.Equal(slices.Sorted(slices.Values(given)), slices.Sorted(slices.Values(wanted))) {
			fail(l.number, "the call descr takes (%s), but the lists hold (%s)", descr.Args, string(given))
		}
	case *jitcode.Array:
		item := l.op.Result
		if item == jitcode.Void {
			item = l.args[2].kind
		}
		if l.op.Op != jitcode.NewArray && l.op.Op != jitcode.ArrayLen && item != last.kind {
			fail(l.number, "wrong kind: an item of %s is %s, not %s", last, kindName(last.kind), kindName(item))
		}
	}
}

// numberLabels checks that each label in use is defined once, drops the others, and
// renames them in order of first mention.
func (l *Listing) numberLabels() {
	defined, used := map[string]bool{}, map[string]bool{}
	for _, ln := range l.lines {
		if ln.isLabel() && defined[ln.label] {
			fail(ln.number, "label %s is defined twice", ln.label)
		}
		defined[ln.label] = true
	}
	l.eachLabel(func(ln *line, name *string) {
		if !defined[*name] {
			fail(ln.number, "label %s is not defined", *name)
		}
		used[*name] = used[*name] || !ln.isLabel()
	})
	l.lines = slices.DeleteFunc(l.lines, func(ln line) bool { return ln.isLabel() && !used[ln.label] })
	names := map[string]string{}
	l.eachLabel(func(_ *line, name *string) {
		if names[*name] == "" {
			names[*name] = fmt.Sprint("L", len(names)+1)
		}
		*name = names[*name]
	})
}

// eachLabel visits every mention of a label, as an operand or as a definition.
func (l *Listing) eachLabel(visit func(ln *line, name *string)) {
	for i := range l.lines {
		ln := &l.lines[i]
		if ln.isLabel() {
			visit(ln, &ln.label)
		}
		ln.eachArg(func(a *arg) {
			if a.form == label {
				visit(ln, &a.text)
			}
		})
	}
}

// detectEncoding looks at the size of the first -live-. Without offsets, only a repeated
// -live- tells.
func (l *Listing) detectEncoding(numbered bool) Encoding {
	afterLive := false
	for i, ln := range l.lines[:len(l.lines)-1] {
		switch next := l.lines[i+1]; {
		case !ln.isLive():
			afterLive = afterLive && ln.isLabel()
		case ln.offset != noOffset && next.offset != noOffset && next.offset != ln.offset:
			return Inline
		case numbered, afterLive:
			return SideTable
		default:
			afterLive = true
		}
	}
	return Inline
}

// checkOffsets compares the offsets that were written with the sizes. Where every -live-
// was left out, they may follow either encoding, and the closer one is taken.
func (l *Listing) checkOffsets(hasLive bool) {
	wrong, want := l.firstWrongOffset(l.encoding)
	if !hasLive {
		if other, otherWant := l.firstWrongOffset(SideTable); other > wrong {
			wrong, want, l.encoding = other, otherWant, SideTable
		}
	}
	if wrong < len(l.lines) {
		fail(l.lines[wrong].number, "wrong offset: it is %d, but the lines before it take %d bytes", l.lines[wrong].offset, want)
	}
}

func (l *Listing) firstWrongOffset(e Encoding) (index, want int) {
	for i, ln := range l.lines {
		if ln.offset != noOffset && ln.offset != want {
			return i, want
		}
		want += ln.size(e)
	}
	return len(l.lines), want
}

// tidy puts one barrier after each instruction that ends a block, except the last.
func (l *Listing) tidy() {
	var lines []line
	for _, ln := range l.lines {
		if ln.isBarrier() {
			continue
		}
		lines = append(lines, ln)
		if ln.op != nil && ln.op.Ends() {
			lines = append(lines, line{number: ln.number})
		}
	}
	l.lines = lines[:len(lines)-1]
}

func (l *Listing) checkLimits() {
	registers, constants := map[jitcode.Kind]int{}, map[jitcode.Kind]map[uint64]bool{jitcode.Int: {}, jitcode.Float: {}}
	for _, ln := range l.lines {
		count := func(a *arg) {
			switch a.form {
			case register:
				registers[a.kind] = max(registers[a.kind], a.index+1)
			case number:
				constants[a.kind][a.value.Bits] = true
			}
			if registers[a.kind]+len(constants[a.kind]) > maxRegisters {
				fail(ln.number, "more than %d registers and constants of kind %c", maxRegisters, a.kind)
			}
		}
		ln.eachArg(count)
		count(&ln.result)
		if ln.isLabel() && ln.offset > maxTarget {
			fail(ln.number, "a jump cannot reach past offset %d", maxTarget)
		}
	}
}
