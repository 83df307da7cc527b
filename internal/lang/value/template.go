package value

import "github.com/numjit/numjit/internal/format/pytext"

// A Template is an f-string whose specifications are constant: each field with the text before it, and then a tail.
type Template struct {
	Fields []TemplateField
	Tail   string
}

// A TemplateField says how one value is written.
type TemplateField struct {
	Before     string
	Conversion byte // 'r', 's', 'a' or 0
	Spec       string

	parsed *pytext.Spec // once it has been used on a built-in value
}

// Fill returns the text, given a value for each field.
func (t *Template) Fill(r *Run, values []any) any {
	var space [192]byte
	text := space[:0]
	for i, x := range values {
		f := &t.Fields[i]
		text = append(text, f.Before...)
		if f.Conversion != 0 {
			x = Convert(r, x, f.Conversion)
		}
		if f.Spec == "" || !hasOwnFormat(x) {
			text = AppendFormat(r, text, x, f.Spec)
			continue
		} else if f.parsed == nil {
			f.parsed = new(pytext.ParseSpec(f.Spec))
		}
		text = appendFormatted(r, text, x, *f.parsed)
	}
	return r.TextOf(append(text, t.Tail...))
}

// Convert applies the conversion of a field, !r, !s or !a.
func Convert(r *Run, x any, conversion byte) string {
	switch conversion {
	case 'r':
		return Repr(r, x)
	case 'a':
		return ASCII(r, x)
	}
	return Str(r, x)
}
