package compile

import (
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
)

// maxChained is how many templates of an f-string copy the text so far. Later ones are appended to it.
const maxChained = 16

// fString fills in one template for all the fields, and so writes none until all are evaluated. As a call may change
// an earlier value, a field that has one starts a new template, whose first value is the text so far.
func (c *compiler) fString(x *syntax.FString) operand {
	start, templates := c.mark(), 0
	var text operand
	for parts := x.Parts; len(parts) > 0 || templates == 0; templates++ {
		t, values := &value.Template{}, []operand(nil)
		if 0 < templates && templates < maxChained {
			t.Fields, values = []value.TemplateField{{}}, []operand{text}
		}
		rest := c.mark()
		for fields := 0; len(parts) > 0; parts = parts[1:] {
			field, ok := parts[0].(*syntax.Field)
			if !ok {
				t.Tail += parts[0].(*syntax.Literal).Value.(string)
				continue
			} else if fields++; fields > maxOperands || fields > 1 && hasEffects(field) {
				break
			}
			values = append(values, c.field(t, field))
		}
		if values = append(values, c.Ref(t)); templates < maxChained {
			text = c.finish(x, start, host.Fill, values...)
		} else {
			text = c.finish(x, start, host.Binary[value.Add], text, c.finish(x, rest, host.Fill, values...))
		}
	}
	return text
}

// field adds a field to a template, and returns its value.
func (c *compiler) field(t *value.Template, x *syntax.Field) operand {
	f := value.TemplateField{Before: t.Tail}
	spec, isFixed := fixedText(x.Spec)
	if isFixed {
		f.Spec, f.Conversion = spec, x.Conversion
	}
	if t.Fields, t.Tail = append(t.Fields, f), ""; isFixed {
		return c.expr(x.X)
	}
	return c.expr(x)
}

// fixedText returns a specification, or its absence, if that has no fields.
func fixedText(x syntax.Expr) (text string, ok bool) {
	switch x := x.(type) {
	case *syntax.Literal:
		text, ok = x.Value.(string)
		return text, ok
	case *syntax.FString:
		if len(x.Parts) == 1 {
			return fixedText(x.Parts[0])
		}
		return "", len(x.Parts) == 0
	}
	return "", x == nil
}

func hasEffects(x syntax.Expr) (found bool) {
	syntax.Walk(x, func(n syntax.Node) bool {
		switch n.(type) {
		case *syntax.Call, *syntax.Walrus, *syntax.Yield, *syntax.Comprehension:
			found = true
		}
		return !found
	})
	return found
}
