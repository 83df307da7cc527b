package x86

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

func (a *Assembler) list(f *form, size int, k Mask, evex bool, operands []Operand) {
	name := f.name
	if evex {
		name = f.evexName
	}
	texts := make([]string, len(operands))
	for i, o := range operands {
		texts[i] = o.text(f.params[i], size)
	}
	if k.Reg != 0 {
		texts[0] += fmt.Sprintf("{k%d}", k.Reg)
	}
	if k.Zero {
		texts[0] += "{z}"
	}
	fmt.Fprintf(a.Listing, "\t%s\n", strings.TrimSpace(name+" "+strings.Join(texts, ", ")))
}

func (o Operand) text(p param, size int) string {
	if o.IsMem() {
		widths := [...]string{"byte", "word", "dword", "qword", "xmmword", "ymmword", "zmmword"}
		return widths[bits.TrailingZeros(uint(p.width(size)))] + " ptr [" + o.address() + "]"
	}
	p.memory = 0
	switch {
	case o.kind == immediate:
		return strconv.Itoa(int(o.value))
	case p.class == mask:
		return fmt.Sprint("k", o.reg)
	case p.class >= gpr:
		return generalName(o.reg, p.width(size))
	}
	return fmt.Sprintf("%cmm%d", "xyz"[p.width(size)/32], o.reg)
}

func (o Operand) address() string {
	s := generalName(o.reg, 8)
	if o.kind == pooled {
		s = "rip+pool"
	}
	if o.scale != 0 {
		s += fmt.Sprintf("+%s*%d", generalName(o.index, 8), o.scale)
	}
	if o.value != 0 {
		s += fmt.Sprintf("%+d", o.value)
	}
	return s
}

func generalName(r uint8, size int) string {
	log := bits.TrailingZeros(uint(size))
	if r >= 8 {
		return fmt.Sprintf("r%d%s", r, [...]string{"b", "w", "d", ""}[log])
	}
	stem := [...]string{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"}[r]
	return [...]string{strings.TrimSuffix(stem, "x") + "l", stem, "e" + stem, "r" + stem}[log]
}
