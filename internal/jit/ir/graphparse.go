package ir

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// String returns all of the graph in the form that ParseGraph reads:
//
//	b0:
//	  v1 = input.i64 imm=0
//	  jump b1 i64:0
//	b1: v2.i64 entry=b0
//	  v3 = read.f64 v1 v2 _ memory=3 imm=8
//	  v4 = lt.bool v2 i64:9
//	  guard v4 | v2 v3
//	  …
//
// A constant is a type and a value, and _ is an absent argument. The Args of an exit follow the
// instruction's own, and its State follows a bar. On a block's line, that is the State of its Restart.
func (g *Graph) String() string {
	var lines []string
	add := func(words ...[]string) { lines = append(lines, strings.Join(slices.Concat(words...), " ")) }
	for _, b := range g.Blocks {
		add(g.blockWords(b))
		for _, x := range b.Body {
			add([]string{" "}, g.instWords(x))
		}
		switch {
		case b.Next == nil:
			add([]string{"  leave"}, g.exitWords(b.Exit))
		case b.Else == nil:
			add([]string{fmt.Sprint("  jump b", b.Next.ID)}, g.words(b.Args...))
		default:
			add([]string{fmt.Sprintf("  branch b%d b%d", b.Next.ID, b.Else.ID)}, g.words(b.Cond))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func (g *Graph) words(values ...Ref) (words []string) {
	for _, x := range values {
		switch in := g.Insts[x]; {
		case x == 0:
			words = append(words, "_")
		case in.Op == Const:
			words = append(words, in.Type.String()+":"+in.Type.format(in.Imm))
		default:
			words = append(words, fmt.Sprint("v", x))
		}
	}
	return words
}

// option appends name=value, unless the value is zero.
func option[T comparable](words []string, name string, value T) []string {
	if value == *new(T) {
		return words
	}
	return append(words, fmt.Sprintf("%s=%v", name, value))
}

func (g *Graph) blockWords(b *Block) []string {
	words := []string{fmt.Sprintf("b%d:", b.ID)}
	for _, x := range b.Params {
		words = append(words, fmt.Sprintf("v%d.%s", x, g.Insts[x].Type))
	}
	words = option(option(words, "cold", b.Cold), "depth", b.Depth)
	if b.Entry != nil {
		words = append(words, fmt.Sprint("entry=b", b.Entry.ID))
	}
	if b.Restart != 0 {
		words = append(words, g.exitWords(b.Restart)...)
	}
	return words
}

func (g *Graph) instWords(x Ref) []string {
	in := g.Insts[x]
	words, args := []string{in.Op.String()}, []Ref{in.A, in.B, in.C}
	if in.Type != NoType {
		words[0] += "." + in.Type.String()
	}
	if in.Type != NoType || in.Op == Call {
		words = append(g.words(x), "=", words[0])
	}
	for len(args) > 0 && args[len(args)-1] == 0 {
		args = args[:len(args)-1]
	}
	if words = append(words, g.words(args...)...); hasExit(in.Op) {
		return append(words, g.exitWords(int(in.Imm))...)
	}
	return option(option(words, "memory", in.Operand), "imm", int64(in.Imm))
}

func hasExit(op Op) bool { return op == Guard || op == Call || op == Poll }

func (g *Graph) exitWords(n int) []string {
	e := &g.Exits[n]
	words := option(g.words(e.Args...), "name", strings.ReplaceAll(e.Name, " ", "_"))
	words = option(option(words, "shared", e.Key != nil), "reads", e.Reads)
	words = option(option(words, "writes", e.Writes), "pinned", e.Pinned)
	if l := e.Link; l != nil {
		words = append(words, fmt.Sprintf("link=%d/%d/%d", l.Words, l.Result, l.Depth))
	}
	return slices.Concat(words, []string{"|"}, g.words(e.State...))
}

// ParseGraph reads a graph as String writes it, and verifies it. Values and blocks may have
// any names, and "#" starts a comment. Shared calls of one name have one Key.
func ParseGraph(src string) (*Graph, error) {
	p := graphParser{Graph: NewGraph(0), values: map[string]Ref{"_": 0}, blocks: map[string]*Block{}}
	for i, line := range strings.Split(src, "\n") {
		line, _, _ = strings.Cut(line, "#")
		if p.line(line); p.err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, p.err)
		}
	}
	for name, b := range p.blocks {
		if !slices.Contains(p.Blocks, b) {
			return nil, fmt.Errorf("block %s is not defined", name)
		}
	}
	return p.Graph, p.Verify()
}

type graphParser struct {
	*Graph
	values  map[string]Ref
	blocks  map[string]*Block
	options map[string]string // of the line
	state   []Ref             // likewise
	err     error
}

func (p *graphParser) check(err error) { p.err = errors.Join(p.err, err) }

func (p *graphParser) line(text string) {
	text, state, hasState := strings.Cut(text, "|")
	p.options, p.state = map[string]string{}, p.refs(strings.Fields(state))
	words := slices.DeleteFunc(strings.Fields(text), func(word string) bool {
		name, value, _ := strings.Cut(word, "=")
		p.options[name] = value
		return value != ""
	})
	switch {
	case len(words) == 0:
	case strings.HasSuffix(words[0], ":"):
		p.startBlock(words, hasState)
	case len(p.Blocks) == 0:
		p.check(errors.New("a block must start first"))
	default:
		p.statement(p.Blocks[len(p.Blocks)-1], words)
	}
}

func (p *graphParser) number(option string) int64 {
	if p.options[option] == "" {
		return 0
	}
	n, err := strconv.ParseInt(p.options[option], 0, 64)
	p.check(err)
	return n
}

func (p *graphParser) block(name string) *Block {
	if p.blocks[name] == nil {
		p.blocks[name] = new(Block)
	}
	return p.blocks[name]
}

func (p *graphParser) typeOf(name string) Type {
	for t := range F64 + 1 {
		if name == "" || name == t.String() {
			return t
		}
	}
	p.check(fmt.Errorf("unknown type %q", name))
	return NoType
}

func (p *graphParser) ref(word string) Ref {
	if name, number, ok := strings.Cut(word, ":"); ok {
		t := p.typeOf(name)
		bits, err := t.parse(number)
		p.check(err)
		return p.Const(t, bits)
	}
	if _, ok := p.values[word]; !ok {
		p.values[word] = p.Define(Inst{})
	}
	return p.values[word]
}

func (p *graphParser) refs(words []string) (refs []Ref) {
	for _, word := range words {
		refs = append(refs, p.ref(word))
	}
	return refs
}

func (p *graphParser) exit(args []Ref) int {
	e := Exit{
		Args: args, State: p.state, Name: p.options["name"], Pinned: p.options["pinned"] != "",
		Reads: Memory(p.number("reads")), Writes: MemorySet(p.number("writes")),
	}
	if p.options["shared"] != "" {
		e.Key = e.Name
	}
	if link := p.options["link"]; link != "" {
		e.Link = new(Link)
		_, err := fmt.Sscanf(link, "%d/%d/%d", &e.Link.Words, &e.Link.Result, &e.Link.Depth)
		p.check(err)
	}
	return p.AddExit(e)
}

func (p *graphParser) startBlock(words []string, restarts bool) {
	b := p.block(strings.TrimSuffix(words[0], ":"))
	b.ID, b.Cold, b.Depth = len(p.Blocks), p.options["cold"] != "", int(p.number("depth"))
	p.Blocks = append(p.Blocks, b)
	for _, word := range words[1:] {
		name, t, _ := strings.Cut(word, ".")
		x := p.ref(name)
		p.Insts[x], b.Params = Inst{Op: BlockArg, Type: p.typeOf(t)}, append(b.Params, x)
	}
	if entry := p.options["entry"]; entry != "" {
		b.Entry = p.block(entry)
	}
	if restarts {
		b.Restart = p.exit(nil)
	}
}

func (p *graphParser) statement(b *Block, words []string) {
	switch {
	case words[0] == "leave":
		b.Exit = p.exit(p.refs(words[1:]))
	case words[0] == "jump" && len(words) > 1:
		b.Next, b.Args = p.block(words[1]), p.refs(words[2:])
	case words[0] == "branch" && len(words) == 4:
		b.Next, b.Else, b.Cond = p.block(words[1]), p.block(words[2]), p.ref(words[3])
	case len(words) > 2 && words[1] == "=":
		x, in := p.ref(words[0]), p.inst(words[2:])
		p.Insts[x], b.Body = in, append(b.Body, x)
	default:
		b.Body = append(b.Body, p.Define(p.inst(words)))
	}
}

func (p *graphParser) inst(words []string) Inst {
	name, t, _ := strings.Cut(words[0], ".")
	op := slices.IndexFunc(opInfo[:], func(info OpInfo) bool { return info.Name == name })
	args := p.refs(words[1:])
	in := Inst{Op: Op(op), Type: p.typeOf(t), Operand: uint8(p.number("memory")), Imm: uint64(p.number("imm"))}
	switch {
	case op < 0:
		p.check(fmt.Errorf("unknown operation %q", name))
	case hasExit(in.Op):
		own := min(in.Op.Info().Args, len(args))
		args, in.Imm = args[:own:own], uint64(p.exit(args[own:]))
	case len(args) > 3:
		p.check(errors.New("too many arguments"))
	}
	args = append(args, 0, 0, 0)
	in.A, in.B, in.C = args[0], args[1], args[2]
	return in
}
