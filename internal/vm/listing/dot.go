package listing

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A block is a run of lines that control enters only at the top.
type block struct {
	lines []*line
	last  *line // its last instruction
}

// Dot draws the control flow in Graphviz's language, a node for each block. It leaves
// out the -live- lines and the module paths in descrs.
func (l *Listing) Dot() string {
	blocks, index := l.blocks()
	modulePath := regexp.MustCompile(`<(?:[a-z_]+\.)+([A-Z])`)
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", " ").Replace
	var b strings.Builder
	fmt.Fprintf(&b, "digraph \"%s\" {\n\tnode [shape=box, fontname=monospace];\n", escape(l.Name))
	for i, blk := range blocks {
		fmt.Fprintf(&b, "\tb%d [label=\"", i)
		for _, ln := range blk.lines {
			fmt.Fprintf(&b, `%4d  %s\l`, ln.offset, escape(modulePath.ReplaceAllString(ln.String(), "<$1")))
		}
		b.WriteString("\"];\n")
		if !blk.last.op.Ends() {
			fmt.Fprintf(&b, "\tb%d -> b%d;\n", i, i+1)
		}
		blk.last.eachArg(func(a *arg) {
			if a.form == label {
				fmt.Fprintf(&b, "\tb%d -> b%d%s;\n", i, index[a.text], edgeStyle(blk.last.op, a))
			}
		})
	}
	return b.String() + "}\n"
}

// blocks cuts the listing into blocks, and says which one each label starts.
func (l *Listing) blocks() (blocks []block, index map[string]int) {
	index = map[string]int{}
	ended := true
	for i := range l.lines {
		ln := &l.lines[i]
		if ln.isLive() || ln.isBarrier() {
			continue
		}
		if ended || ln.isLabel() && blocks[len(blocks)-1].last != nil {
			blocks, ended = append(blocks, block{}), false
		}
		current := &blocks[len(blocks)-1]
		current.lines = append(current.lines, ln)
		if ln.isLabel() {
			index[ln.label] = len(blocks) - 1
		} else {
			current.last, ended = ln, ln.op.Ends() || strings.ContainsAny(ln.op.Operands, "Lt")
		}
	}
	return blocks, index
}

func edgeStyle(op *jitcode.Opcode, target *arg) string {
	switch op.Op {
	case jitcode.Goto:
		return ""
	case jitcode.CatchException:
		return ` [label="raises", style=dashed]`
	case jitcode.Checked:
		return ` [label="overflow"]`
	case jitcode.Switch:
		return fmt.Sprintf(` [label="%d"]`, target.value.Int())
	}
	return ` [label="no"]`
}
