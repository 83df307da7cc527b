package delimited

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

const unwantedInNames = ` !#$%&'()*+,-./:;<=>?@[\]^{|}~`

func (g *generator) integer(key string, v any) int {
	n, ok := core.AsInt(v)
	if !ok {
		g.Fail(fault.Type, "%s must hold integers or names, not %v", key, v)
	}
	return n
}

// validNames makes names fit for fields, and distinct, by genfromtxt's keywords.
func (g *generator) validNames(names []string) []string {
	unwanted := strings.Join(texts(g.Call, "deletechars", unwantedInNames), "") + `"`
	reserved := append(texts(g.Call, "excludelist"), "return", "file", "print")
	space, recase := strings.Join(texts(g.Call, "replace_space", "_"), ""), g.caseRule()
	format := parseFormat(text(g.Call, "defaultfmt", "f%i"))
	if len(format.verbs) != 1 {
		g.Fail(fault.Type, "defaultfmt must hold one format, such as %%i")
	}
	given, seen := map[string]bool{}, map[string]int{}
	for _, name := range names {
		given[name] = true
	}
	valid, unnamed := make([]string, len(names)), 0
	for i, name := range names {
		name = strings.ReplaceAll(trimSpace(recase(name)), " ", cmp.Or(space, " "))
		name = string(slices.DeleteFunc([]rune(name), func(r rune) bool { return strings.ContainsRune(unwanted, r) }))
		if slices.Contains(reserved, name) {
			name += "_"
		}
		for taken := name == ""; taken; unnamed++ {
			name = format.ofInt(unnamed)
			taken = given[name] && unnamed < 2*len(names)
		}
		valid[i] = name
		if seen[name] > 0 {
			valid[i] += "_" + strconv.Itoa(seen[name])
		}
		seen[name]++
	}
	return valid
}

func (g *generator) caseRule() func(string) string {
	switch rule, _ := asText(g.Any("case_sensitive")); {
	case !g.Has("case_sensitive") || g.Any("case_sensitive") == true:
		return func(s string) string { return s }
	case g.Any("case_sensitive") == false || strings.HasPrefix(rule, "u"):
		return strings.ToUpper
	case !strings.HasPrefix(rule, "l"):
		failKeyword(g.Call, `case_sensitive must be True, False, "upper" or "lower"`)
	}
	return strings.ToLower
}

// named returns dt with the names that were given, or with its own made valid.
func (g *generator) named(dt dtype.DType) dtype.DType {
	if dt.IsZero() || !dt.IsRecord() && g.names == nil {
		return dt
	}
	if !dt.IsRecord() {
		fields := make([]dtype.Field, len(g.names))
		for i, name := range g.validNames(g.names) {
			fields[i] = dtype.Field{Name: name, Type: dt}
		}
		return dtype.Record(fields...)
	}
	fields, names := dt.Fields(), make([]string, dt.NumFields())
	copy(names, g.names)
	numbered := true
	for i, f := range fields {
		numbered = numbered && f.Name == "f"+strconv.Itoa(i)
	}
	if g.names == nil && !numbered {
		names = dt.Names()
	}
	for i, name := range g.validNames(names) {
		fields[i].Name = name
	}
	if dt.IsAlignedStruct() {
		return dtype.AlignedRecordAt(dt.ItemSize(), fields...)
	}
	return dtype.RecordAt(dt.ItemSize(), fields...)
}
