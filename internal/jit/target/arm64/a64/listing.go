package a64

import (
	"fmt"
	"strings"
)

func (a *Assembler) list(op Op, operands []Operand) {
	rest, log := op.form().text, op.log()
	a.Listing.WriteByte('\t')
	for next := 0; ; {
		before, after, found := strings.Cut(rest, "<")
		if a.Listing.WriteString(before); !found {
			break
		}
		var name string
		switch name, rest, _ = strings.Cut(after, ">"); name[0] {
		case '.':
			a.Listing.WriteString(suffixes[name][log])
		case '#':
			a.Listing.WriteString(immediateText(name[1], operands[len(operands)-1].value))
		default:
			a.Listing.WriteString(operands[next].text(name[0], log))
			next++
		}
	}
	a.Listing.WriteByte('\n')
}

// suffixes name the width of a load or a store.
var suffixes = map[string][4]string{".u": {"b", "h"}, ".s": {"b", "h", "w"}}

func immediateText(kind byte, n int64) string {
	switch kind {
	case 'c':
		return condNames[n]
	case 'm':
		return fmt.Sprintf("#%#x", uint64(n))
	case 'f':
		return fmt.Sprintf("#%d, #%d", n>>6, n&63-n>>6+1)
	case 'i', 'e', 't':
		return fmt.Sprint(n)
	}
	return fmt.Sprint("#", n)
}

func (o Operand) text(class byte, log uint32) string {
	const letters = "bhsdq"
	switch class {
	case 'M', 'P', 'A':
		return o.address()
	case 'R', 'X':
		name := "w"
		if class == 'X' || class == 'R' && log == 3 {
			name = "x"
		}
		if o == Zero {
			return name + "zr"
		}
		return fmt.Sprint(name, o.reg)
	case 'F':
		return fmt.Sprintf("%c%d", letters[log], o.reg)
	case 'E', 'S', 'D':
		return fmt.Sprintf("%c%d", letters[1+strings.IndexByte("ESD", class)], o.reg)
	case 'L':
		return fmt.Sprintf("v%d.%c", o.reg, letters[log])
	case 'T':
		return fmt.Sprintf("v%d.16b, v%d.16b", o.reg, (o.reg+1)%32)
	case 'B':
		log = 0
	case 'N':
		log--
	case 'H':
		return fmt.Sprintf("v%d.%d%c", o.reg, 16>>log, letters[log-1])
	}
	return fmt.Sprintf("v%d.%d%c", o.reg, 16>>log, letters[log])
}

func (o Operand) address() string {
	switch {
	case o.kind == pooled:
		return fmt.Sprint("pool+", o.value)
	case o.kind == advancing:
		return fmt.Sprintf("[x%d], #%d", o.reg, o.value)
	case o.kind == indexed && o.shift != 0:
		return fmt.Sprintf("[x%d, x%d, lsl #%d]", o.reg, o.index, o.shift)
	case o.kind == indexed:
		return fmt.Sprintf("[x%d, x%d]", o.reg, o.index)
	case o.value != 0:
		return fmt.Sprintf("[x%d, #%d]", o.reg, o.value)
	}
	return fmt.Sprintf("[x%d]", o.reg)
}
