package ir

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Parse reads a trace as String writes it, and verifies it. Values may have any names,
// and "#" starts a comment.
func Parse(src string) (*Trace, error) {
	p := parser{Trace: &Trace{Insts: make([]Inst, 1)}, names: map[string]Ref{}}
	for i, line := range strings.Split(src, "\n") {
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(strings.ReplaceAll(line, ",", " ")); len(words) > 0 {
			if err := p.line(words); err != nil {
				return nil, fmt.Errorf("line %d: %w", i+1, err)
			}
		}
	}
	return p.Trace, p.Verify()
}

type parser struct {
	*Trace
	names map[string]Ref
}

func (p *parser) line(words []string) error {
	if words[0] == "data" {
		return p.table(words[1:])
	}
	name := ""
	if len(words) > 2 && words[1] == "=" {
		name, words = words[0], words[2:]
	}
	in, err := parseHead(words[0])
	if err != nil {
		return err
	}
	if words, err = in.parseImmediates(words[1:]); err != nil {
		return err
	}
	var args [3]Ref
	if len(words) > len(args) {
		return errors.New("too many arguments")
	}
	for i, word := range words {
		if args[i] = p.names[word]; args[i] == 0 {
			return fmt.Errorf("%s is not defined", word)
		}
	}
	in.A, in.B, in.C = args[0], args[1], args[2]
	p.names[name], p.Insts = Ref(len(p.Insts)), append(p.Insts, in)
	return nil
}

func (p *parser) table(words []string) (err error) {
	table := make([]uint64, len(words))
	for i := 0; i < len(words) && err == nil; i++ {
		table[i], err = strconv.ParseUint(words[i], 0, 64)
	}
	p.Tables = append(p.Tables, table)
	return err
}

func parseHead(word string) (Inst, error) {
	opName, typeName, _ := strings.Cut(word, ".")
	op := slices.IndexFunc(opInfo[:End+1], func(info OpInfo) bool { return info.Name == opName })
	if op < 0 {
		return Inst{}, fmt.Errorf("unknown operation %q", opName)
	}
	for t := range F64 + 1 {
		if typeName == "" || typeName == t.String() {
			return Inst{Op: Op(op), Type: t}, nil
		}
	}
	return Inst{}, fmt.Errorf("unknown type %q", typeName)
}

// parseImmediates returns the words that are left.
func (in *Inst) parseImmediates(words []string) ([]string, error) {
	if (in.Op == Load || in.Op == Store) && len(words) > 0 {
		n, err := strconv.ParseUint(strings.TrimPrefix(words[0], "x"), 10, 8)
		if err != nil {
			return nil, err
		}
		in.Operand, words = uint8(n), words[1:]
	}
	if !in.Op.Is(HasImm) {
		return words, nil
	}
	if len(words) == 0 {
		return nil, fmt.Errorf("%s needs a number", in.Op)
	}
	t := U64
	if in.Op == Const {
		t = in.Type
	}
	var err error
	in.Imm, err = t.parse(words[0])
	return words[1:], err
}

func (t Type) parse(word string) (uint64, error) {
	switch {
	case t.IsSigned():
		v, err := strconv.ParseInt(word, 0, 8*t.Size())
		return t.Cut(uint64(v)), err
	case !t.IsFloat() || strings.HasPrefix(word, "0x"):
		return strconv.ParseUint(word, 0, 8*t.Size())
	case t == F32:
		v, err := strconv.ParseFloat(word, 32)
		return uint64(math.Float32bits(float32(v))), err
	}
	v, err := strconv.ParseFloat(word, 64)
	return math.Float64bits(v), err
}
