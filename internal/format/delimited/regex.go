package delimited

import (
	"io"
	"regexp"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

// FromRegex is NumPy's fromregex. The column of an error is the number of the group.
func FromRegex(c *core.Call, r io.Reader, pattern *regexp.Regexp, dt dtype.DType) *core.Array {
	if pattern == nil || !dt.IsRecord() {
		c.Fail(fault.Type, "it needs a pattern and a structured dtype")
	}
	table, groups := NewTable(c.Env, dt, 0), pattern.NumSubexp()
	if max(groups, 1) != len(table.Leaves) {
		failKeyword(c, "the pattern has %d groups, but the dtype has %d fields", groups, len(table.Leaves))
	}
	lines := newLines(c, r)
	lines.Keep()
	for lines.nextBlock() != "" {
		lines.Number += strings.Count(lines.kept[len(lines.kept)-1], "\n")
	}
	c.Env.Reserve(lines.read * 8) // for the text and, roughly, the positions of its matches
	text := strings.Join(lines.kept, "")
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		c.Env.Poll()
		row := table.Add()
		for i, leaf := range table.Leaves {
			group := min(i+1, groups)
			start, end := max(match[2*group], 0), max(match[2*group+1], 0)
			if !table.parser(leaf.Type)(text[start:end], unsafe.Add(row, leaf.Offset)) {
				Fail(Error{Line: 1 + strings.Count(text[:match[0]], "\n"), Column: i + 1}, "could not convert string %.60q to %v", text[start:end], leaf.Type)
			}
		}
	}
	return table.Array()
}
