package kernel

import (
	"fmt"
	"strings"

	"github.com/numjit/numjit/internal/jit/ir"
)

// explain describes the kernel: its expression, its operands, its IR and its machine code.
func (c *compiled) explain() string {
	if text := c.text.Load(); text != nil {
		return *text
	}
	var b strings.Builder
	fmt.Fprintf(&b, "kernel on %s\n", c.Level())
	for i, t := range c.terms {
		if line := c.statement(i, t); line != "" {
			fmt.Fprintf(&b, "  %s\n", line)
		}
	}
	section(&b, "IR", fmt.Sprint(emit(c.terms, c.mode)))
	section(&b, "machine code", c.Disassemble())
	text := b.String()
	c.text.Store(&text)
	return text
}

// name returns what the kernel stores, and as which dtypes, in one line for profilers.
func (c *compiled) name() string {
	const longest = 200
	if label := c.label.Load(); label != nil {
		return *label
	}
	var parts []string
	for i, t := range c.terms {
		if t.kind == kindStore {
			parts = append(parts, c.use(t.args[0])+" "+t.dtype.Name())
		} else if t.kind != kindLoad && c.shared(ref(i)) {
			parts = append(parts, c.statement(i, t))
		}
	}
	label := strings.Join(parts, "; ")
	if len(label) > longest {
		label = label[:longest] + "..."
	}
	c.label.Store(&label)
	return label
}

func section(b *strings.Builder, title, body string) {
	if body != "" {
		fmt.Fprintf(b, "%s:\n", title)
	}
	for line := range strings.Lines(body) {
		fmt.Fprintf(b, "  %s\n", strings.TrimRight(line, "\n"))
	}
}

// statement returns the line for a term, or nothing if its user spells it out.
func (c *compiled) statement(i int, t term) string {
	switch {
	case t.kind == kindLoad:
		return fmt.Sprintf("x%d: %s, %s", t.operand, t.dtype, stepName(t))
	case t.kind == kindStore:
		return fmt.Sprintf("x%d: %s, %s = %s", t.operand, t.dtype, stepName(t), c.use(t.args[0]))
	case c.shared(ref(i)):
		return fmt.Sprintf("t%d = %s", i, c.expression(t))
	}
	return ""
}

func stepName(t term) string {
	switch int(t.step) {
	case 0:
		return "broadcast"
	case t.dtype.ItemSize():
		return "contiguous"
	}
	return "strided"
}

func (t *term) arguments() []ref {
	switch t.kind {
	case kindLoad:
		return nil
	case kindApply:
		return t.args[:len(t.loop.In)]
	}
	return t.args[:1]
}

func (c *compiled) shared(x ref) bool {
	uses := 0
	for _, t := range c.terms {
		for _, arg := range t.arguments() {
			if arg == x {
				uses++
			}
		}
	}
	return uses > 1
}

func (c *compiled) use(x ref) string {
	if t := c.terms[x]; t.kind == kindLoad || !c.shared(x) {
		return c.expression(t)
	}
	return fmt.Sprintf("t%d", x)
}

func (c *compiled) expression(t term) string {
	var args []string
	for _, x := range t.arguments() {
		args = append(args, c.use(x))
	}
	name := t.dtype.Name()
	switch t.kind {
	case kindLoad:
		return fmt.Sprintf("x%d", t.operand)
	case kindApply:
		name = t.loop.Ufunc.Name
	case kindReduce:
		name = t.loop.Ufunc.Name + ".reduce"
		if c.mode == ir.Pairwise {
			name = "pairwise_sum"
		}
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}
