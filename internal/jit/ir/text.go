package ir

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

func (m Mode) String() string { return [...]string{"map", "serial", "fold", "pairwise"}[m] }

// String lists the kernel's operands and traces.
func (k *Kernel) String() string {
	var out strings.Builder
	out.WriteString(k.Mode.String())
	if k.Mode == Pairwise {
		fmt.Fprintf(&out, ", %d lanes", k.Lanes)
	}
	for i, operand := range k.Operands {
		step := strconv.Itoa(operand.Step)
		if operand.Step == AnyStep {
			step = "any"
		}
		fmt.Fprintf(&out, "\nx%d: size %d, step %s", i, operand.Size, step)
		if operand.Stream {
			out.WriteString(", streamed")
		}
	}
	fmt.Fprintf(&out, "\nbody:\n%s", k.Body)
	if k.Mode == Fold || k.Mode == Pairwise {
		fmt.Fprintf(&out, "combine:\n%sfinish:\n%s", k.Combine, k.Finish)
	}
	return out.String()
}

// String returns the trace in the form that Parse reads: a line for each table, and then
// one for each instruction, as in "v3 = load.f64 x0, 8" or "store x1, 0, v3". An
// operand and an immediate come before the arguments.
func (t *Trace) String() string {
	var out strings.Builder
	for _, table := range t.Tables {
		words := make([]string, len(table))
		for i, entry := range table {
			words[i] = fmt.Sprintf("%#x", entry)
		}
		fmt.Fprintf(&out, "  data %s\n", strings.Join(words, ", "))
	}
	depth := 1
	for r, in := range t.Insts[1:] {
		if in.Op == End {
			depth = max(1, depth-1)
		}
		out.WriteString(strings.Repeat("  ", depth) + in.text(Ref(r+1)) + "\n")
		if in.Op == If || in.Op == Loop {
			depth++
		}
	}
	return out.String()
}

func (in Inst) text(r Ref) string {
	head := in.Op.String()
	if !in.Op.Is(Void) {
		head = fmt.Sprintf("v%d = %s.%s", r, in.Op, in.Type)
	}
	var fields []string
	if in.Op == Load || in.Op == Store {
		fields = append(fields, fmt.Sprint("x", in.Operand))
	}
	if in.Op == Const {
		fields = append(fields, in.Type.format(in.Imm))
	} else if in.Op.Is(HasImm) {
		fields = append(fields, fmt.Sprint(in.Imm))
	}
	for _, x := range [...]Ref{in.A, in.B, in.C} {
		if x != 0 {
			fields = append(fields, fmt.Sprint("v", x))
		}
	}
	return strings.TrimSpace(head + " " + strings.Join(fields, ", "))
}

// format spells a constant exactly: a NaN by its bits.
func (t Type) format(bits uint64) string {
	v := math.Float64frombits(bits)
	if t == F32 {
		v = float64(math.Float32frombits(uint32(bits)))
	}
	switch {
	case t.IsSigned():
		return fmt.Sprint(int64(t.Extend(bits)))
	case t.IsFloat() && !math.IsNaN(v):
		return strconv.FormatFloat(v, 'g', -1, 8*t.Size())
	case bits < 1<<16:
		return fmt.Sprint(bits)
	}
	return fmt.Sprintf("%#x", bits)
}
