package builtin

import (
	"strings"

	"github.com/numjit/numjit/internal/lang/value"
)

func makeTranslation(r *value.Run, a []any) any {
	table := value.NewDict()
	if value.IsAbsent(a[1]) {
		given := value.NewDict()
		given.Update(r, a[0])
		for key, v := range given.All() {
			if _, isText := value.AsString(r, key); isText {
				key = ord(r, []any{key})
			}
			table.Set(r, key, v)
		}
		return table
	}
	from, to := []rune(value.String(r, a[0])), []rune(value.String(r, a[1]))
	if len(from) != len(to) {
		value.Raise(value.ValueError, "the first two maketrans arguments must have equal length")
	}
	for i, c := range from {
		table.Set(r, int(c), int(to[i]))
	}
	for _, c := range textOr(r, a[2], "") {
		table.Set(r, int(c), nil)
	}
	return table
}

func translate(r *value.Run, s string, a []any) any {
	table, ok := a[0].(*value.Dict)
	if !ok {
		value.Raise(value.TypeError, "translate() needs a dict, such as str.maketrans gives, not '%s'", value.TypeName(a[0]))
	}
	var b strings.Builder
	for _, c := range s {
		r.Tick()
		v, found := table.Get(r, int(c))
		switch text, isText := value.AsString(r, v); {
		case !found:
			b.WriteRune(c)
		case isText:
			value.WriteText(r, &b, text)
		case v != nil:
			b.WriteString(value.Char(v))
		}
	}
	return b.String()
}

func expandTabs(r *value.Run, s string, a []any) any {
	var b strings.Builder
	size, column := value.Int(orElse(a[0], 8)), 0
	for _, c := range s {
		switch {
		case c == '\n' || c == '\r':
			b.WriteRune(c)
			column = 0
		case c != '\t':
			b.WriteRune(c)
			column++
		case size > 0:
			value.WriteText(r, &b, value.RepeatText(r, " ", size-column%size))
			column = 0
		}
	}
	return b.String()
}
