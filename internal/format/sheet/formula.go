package sheet

import "strings"

// A spreadsheet runs a cell that starts like a formula. So does one that takes a line end in
// quotes for the end of a row, which makes a cell of each line. An apostrophe keeps both text.

// isFormula reports whether the line at the start of s would run, once past any apostrophes.
func isFormula(s string, isFirstLine bool) bool {
	s = strings.TrimLeft(s, "'")
	if isFirstLine && len(s) > 1 && (s[0] == '\t' || s[0] == '\r') {
		return true
	}
	s = strings.TrimLeft(s, " \t")
	if len(s) < 2 || strings.IndexByte("=+-@", s[0]) < 0 {
		return false
	}
	if end := strings.IndexAny(s, "\r\n"); end > 1 && !isFirstLine {
		s = s[:end]
	}
	plain, _ := isPlain(s, point)
	return !plain
}

// mapFormulas replaces each line of s that is a formula.
func mapFormulas(s string, replace func(line string) string) string {
	var changed strings.Builder
	kept := 0
	for start, end := 0, 0; start < len(s); start = end {
		if end = start + strings.IndexAny(s[start:], "\r\n") + 1; end == start {
			end = len(s)
		}
		if isFormula(s[start:], start == 0) {
			changed.WriteString(s[kept:start])
			changed.WriteString(replace(s[start:end]))
			kept = end
		}
	}
	if kept == 0 {
		return s
	}
	return changed.String() + s[kept:]
}

func guarded(text string) string {
	return mapFormulas(text, func(line string) string { return "'" + line })
}

func unguarded(cell string) string {
	if !strings.Contains(cell, "'") {
		return cell
	}
	return mapFormulas(cell, func(line string) string { return strings.TrimPrefix(line, "'") })
}
