package listing

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

// needsLiveBefore reports whether a guard made by the instruction resumes at it.
func (l *line) needsLiveBefore() bool {
	switch l.op.Op {
	case jitcode.GotoIfNot, jitcode.GotoIfNotPtr, jitcode.Switch, jitcode.GuardClass, jitcode.GuardValue,
		jitcode.Checked, jitcode.RecordQuasi, jitcode.ForceQuasi, jitcode.MergePoint:
		return true
	}
	return l.op.Op == jitcode.Raise && l.args[0].form == register
}

// needsLiveAfter reports whether a guard resumes after the instruction.
func (l *line) needsLiveAfter() bool {
	if l.op.Op == jitcode.ResidualCall {
		return l.args[len(l.args)-1].descr.(*jitcode.CallDescr).Effect >= jitcode.ElidableOrMemoryError
	}
	return l.op.Op == jitcode.InlineCall || l.op.Op == jitcode.MergePoint
}

// addLiveLines adds a -live- line wherever one is needed and missing or, if strict, fails there.
func (l *Listing) addLiveLines(strict bool) {
	cases := map[string]bool{}
	for _, ln := range l.lines {
		if ln.op != nil && ln.op.Op == jitcode.Switch {
			ln.eachArg(func(a *arg) { cases[a.text] = a.form == label })
		}
	}
	var lines []line
	var owing *line // the line that a -live- must follow
	add := func(where string, at *line) {
		if strict {
			fail(at.number, "a -live- line is needed %s this line", where)
		}
		lines = append(lines, line{number: at.number, offset: noOffset, op: jitcode.Lookup(liveName), added: true})
	}
	for _, ln := range l.lines {
		switch {
		case ln.isLabel() && cases[ln.label]:
			owing = &ln
		case ln.isLive():
			owing = nil
		case ln.op != nil:
			if owing != nil {
				add("after", owing)
			} else if ln.needsLiveBefore() && (len(lines) == 0 || !lines[len(lines)-1].isLive()) {
				add("before", &ln)
			}
			owing = nil
			if ln.needsLiveAfter() {
				owing = &ln
			}
		}
		lines = append(lines, ln)
	}
	l.lines = lines
}

// liveAt returns the registers that code needs on reaching the instruction at pc.
func liveAt(code *jitcode.Code, pc int) (registers []arg) {
	for slot := range code.Live(pc).All() {
		if r, named := code.RegisterAt(jitcode.Slot(slot)); named {
			registers = append(registers, registerArg(r))
		}
	}
	return sortedSet(registers)
}

// computeLiveSets fills the added -live- lines, and checks the others. A register that
// is written there counts as used, so a set may hold more than the code needs.
func (l *Listing) computeLiveSets() {
	code, pc := l.link(nil), 0
	var wrong func()
	for i := range l.lines {
		ln := &l.lines[i]
		if ln.isLive() {
			needed := liveAt(code, pc)
			if !ln.added && len(needed) != len(ln.args) {
				// The last one is nearest to the use, or to a register that was added by mistake.
				wrong = func() {
					fail(ln.number, "wrong -live- set: the lines that follow need %s", joinArgs(needed))
				}
			}
			ln.args = needed
		}
		if ln.op != nil {
			pc++
		}
	}
	if wrong != nil {
		wrong()
	}
}

// Arguments returns a kind letter for each register up to the last that the listing
// reads before writing it: the integers, then the references, then the floats. The text
// does not give their order in the call.
func (l *Listing) Arguments() string {
	counts := map[jitcode.Kind]int{}
	for _, r := range liveAt(l.link(nil), 0) {
		counts[r.kind] = max(counts[r.kind], r.index+1)
	}
	return strings.Repeat("i", counts[jitcode.Int]) + strings.Repeat("r", counts[jitcode.Ref]) + strings.Repeat("f", counts[jitcode.Float])
}

// CheckArguments fails if a register may be read before it is written, and is not among
// the arguments, whose kinds are given as letters.
func (l *Listing) CheckArguments(kinds string) error {
	return l.checkEntry(func(r arg, _ []arg) bool { return r.index < strings.Count(kinds, string(r.kind)) })
}

// CheckDefinitions is CheckArguments for a listing whose arguments are not known. It
// takes them to be the registers that are live at entry, as far as those leave no gap.
func (l *Listing) CheckDefinitions() error {
	return l.checkEntry(func(r arg, live []arg) bool {
		below := slices.DeleteFunc(slices.Clone(live), func(a arg) bool { return a.kind != r.kind || a.index >= r.index })
		return len(below) == r.index
	})
}

func (l *Listing) checkEntry(isArgument func(r arg, live []arg) bool) (err error) {
	defer catch(l.Name, &err)
	code := l.link(nil)
	live := liveAt(code, 0)
	for _, r := range live {
		if !isArgument(r, live) {
			fail(firstUse(code, code.SlotOf(r.operand())), "%s is used before it is defined, and is not an argument", r)
		}
	}
	return nil
}

// firstUse returns the line of an instruction that reads slot on a path that has not written it.
func firstUse(code *jitcode.Code, slot jitcode.Slot) int {
	seen, number := map[int]bool{}, 0
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		pc := queue[0]
		if seen[pc] || !code.Live(pc).Has(int(slot)) {
			continue
		}
		seen[pc] = true
		if in := &code.Instrs[pc]; slices.Contains(in.Slots, slot) {
			number = int(in.Pos.Line)
			if in.Name != liveName {
				break
			}
		}
		queue = code.Successors(queue, pc)
	}
	return number
}
