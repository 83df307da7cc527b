package builtin

import "github.com/numjit/numjit/internal/lang/value"

// A hint is what stands for a type without being one.
type hint struct {
	text string
}

var hintType = &value.Type{Name: "Hint", Module: "typing"}

// Hint returns a value that stands for a type, and prints as text.
func Hint(text string) any { return &hint{text: text} }

func (*hint) Type() *value.Type { return hintType }

func init() {
	hintType.Repr = func(_ *value.Run, x any) string { return x.(*hint).text }
	hintType.GetItem = func(_ *value.Run, x, _ any) any { return x }
	hintType.Binary = func(_ *value.Run, op value.Op, _, _ any) (any, bool) {
		return Hint("typing.Union"), op&^value.Temp == value.Or
	}
}
