package main

import (
	"regexp"
	"strings"
)

var (
	backJump = regexp.MustCompile(`^\t(?:b\.\w+|cbn?z)\s.*?([.\w]+)$`)
	access   = regexp.MustCompile(`^\t(ld|st)(u?r[bh]?|p|[1-4])\s+(\{[^}]*\}|\w)(\[\d+\])?.*\[(\w+)`)
	widths   = map[byte]int{'b': 1, 'h': 2, 's': 4, 'w': 4, 'd': 8, 'x': 8, 'q': 16}
)

// mainLoop returns the instructions of the innermost loop that does the most with vectors.
func mainLoop(listing string) (best []string) {
	var code []string
	labels, lastEnd, most := map[string]int{}, 0, -1
	for line := range strings.Lines(listing) {
		line, _, _ = strings.Cut(line, "//")
		line = strings.TrimRight(line, " \t\n")
		if name, ok := strings.CutSuffix(line, ":"); ok {
			labels[name] = len(code)
		} else if strings.HasPrefix(line, "\t") && !strings.HasPrefix(line, "\t.") {
			code = append(code, line)
		}
		if jump := backJump.FindStringSubmatch(line); jump != nil {
			if start, ok := labels[jump[1]]; ok && start >= lastEnd {
				if n := strings.Count(strings.Join(code[start:], ""), " v"); n > most {
					best, most = code[start:], n
				}
				lastEnd = len(code)
			}
		}
	}
	return best
}

// bytesMoved returns what a loop loads, for "ld", or stores, for "st", apart from spills.
func bytesMoved(loop []string, direction string) (total int) {
	for _, line := range loop {
		m := access.FindStringSubmatch(line)
		if m == nil || m[1] != direction || m[5] == "sp" || m[5] == "x29" || m[5] == "x26" {
			continue
		}
		switch form, registers := m[2], m[3]; {
		case m[4] != "":
			total += widths[strings.Trim(registers, "{} ")[strings.Index(strings.Trim(registers, "{} "), ".")+1]]
		case registers[0] == '{':
			total += 16 * int(form[0]-'0')
		case form == "p":
			total += 2 * widths[registers[0]]
		case strings.HasSuffix(form, "b"), strings.HasSuffix(form, "h"):
			total += widths[form[len(form)-1]]
		default:
			total += widths[registers[0]]
		}
	}
	return total
}
