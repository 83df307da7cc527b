// Package pickle reads and writes Python's pickles as data.
//
// A pickle is a program for a stack machine, which may name any function and call it. Load
// builds NumPy's arrays, scalars and dtypes itself, and leaves each other name to a [Builder],
// which decides what may be used. Failures panic with a *fault.Error.
package pickle

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/np"
)

// A Builder makes the values of a pickle. It gets and gives None as nil, and bool, int, float64,
// string, core.Bytes, core.Tuple, *np.Array and dtype.DType as themselves.
type Builder interface {
	Int(n *big.Int) any
	ByteArray(data []byte) any
	Scalar(a *np.Array) any
	// Bytes returns the content of a bytearray.
	Bytes(x any) []byte
	// Items returns the items of a list, or nil for any other value.
	Items(x any) []any
	// Container returns a new list, dict or set, or a frozenset of the items.
	Container(kind Kind, items []any) any
	// Add puts items in a container or an object. For a Dict they are keys and values in turn.
	Add(kind Kind, to any, items []any)

	// Global returns what a name stands for, or refuses it.
	Global(module, name string) any
	// Call is f(*args), New is class.__new__(class, *args, **keywords), and SetState is __setstate__.
	Call(f any, args core.Tuple) any
	New(class any, args core.Tuple, keywords any) any
	SetState(object, state any)
}

// A Kind is one of Python's containers.
type Kind uint8

// The kinds.
const (
	List Kind = iota
	Dict
	Set
	FrozenSet
)

// highestProtocol is the newest version of the format.
const highestProtocol = 5

// Options are the settings of Load.
type Options struct {
	// Encoding is that of Python 2's strings: "ASCII" (the default), "latin1", "utf-8" or "bytes".
	Encoding string
}

type machine struct {
	Options
	env     *core.Env
	in      io.Reader
	build   Builder
	stack   []any
	marks   []int
	memo    map[int]any
	word    [8]byte
	started bool
}

func malformed(format string, args ...any) { fault.Raise(fault.Format, format, args...) }

// Load reads one pickle, and nothing after it. An empty stream is a fault.EOF.
func Load(env *core.Env, in io.Reader, build Builder, options Options) any {
	m := machine{Options: options, env: env, in: in, build: build, memo: map[int]any{}}
	for steps := 1; ; steps++ {
		op := byte(m.number(1))
		if m.started = true; op == opStop {
			return m.pop()
		}
		if m.step(op); steps%1024 == 0 {
			env.Poll()
			env.Reserve(16*len(m.stack) + 8*len(m.marks) + 48*len(m.memo))
		}
	}
}

func (m *machine) fill(p []byte) {
	_, err := io.ReadFull(m.in, p)
	if errors.Is(err, io.EOF) && !m.started {
		fault.Raise(fault.EOF, "Ran out of input")
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		malformed("pickle data was truncated")
	}
	fault.Check(err)
}

// number reads an unsigned little-endian integer.
func (m *machine) number(size int) int {
	m.word = [8]byte{}
	m.fill(m.word[:size])
	return int(binary.LittleEndian.Uint64(m.word[:]))
}

// counted reads bytes that follow their number. Memory grows as they arrive, since that may be a lie.
func (m *machine) counted(size int) (data []byte) {
	n := m.number(size)
	if n < 0 {
		malformed("a length in the pickle is negative")
	}
	for len(data) < n {
		have := len(data)
		more := min(n-have, max(4*have, 1<<20))
		m.env.Poll()
		if more > 1<<12 {
			m.env.Reserve(have + more)
		}
		data = slices.Grow(data, more)[:have+more]
		m.fill(data[have:])
	}
	return data
}

func (m *machine) line() string {
	var text []byte
	for c := byte(m.number(1)); c != '\n'; c = byte(m.number(1)) {
		if text = append(text, c); len(text)%(1<<16) == 0 {
			m.env.Poll()
			m.env.Reserve(2 * len(text))
		}
	}
	return string(bytes.TrimSuffix(text, []byte("\r")))
}

func (m *machine) push(x any) { m.stack = append(m.stack, x) }

func (m *machine) floor() int {
	if len(m.marks) == 0 {
		return 0
	}
	return m.marks[len(m.marks)-1]
}

func (m *machine) top() any {
	if len(m.stack) <= m.floor() {
		malformed("unpickling stack underflow")
	}
	return m.stack[len(m.stack)-1]
}

// take pops n values, which must be complete.
func (m *machine) take(n int) core.Tuple {
	if n > len(m.stack)-m.floor() {
		malformed("unpickling stack underflow")
	}
	items := append(core.Tuple{}, m.stack[len(m.stack)-n:]...)
	m.stack = m.stack[:len(m.stack)-n]
	for i, item := range items {
		items[i] = m.complete(item)
	}
	return items
}

func (m *machine) pop() any { return m.take(1)[0] }

// marked pops the values since the last mark.
func (m *machine) marked() core.Tuple {
	if len(m.marks) == 0 {
		malformed("could not find MARK")
	}
	items := m.take(len(m.stack) - m.floor())
	m.marks = m.marks[:len(m.marks)-1]
	return items
}

func as[T any](x any, what string) T {
	v, ok := x.(T)
	if !ok {
		malformed("the pickle has something else where %s should be", what)
	}
	return v
}

func (m *machine) add(kind Kind, items []any) {
	if kind == Dict && len(items)%2 != 0 {
		malformed("odd number of items for a dict")
	}
	m.build.Add(kind, m.complete(m.top()), items)
}

func (m *machine) step(op byte) {
	if x, ok := m.constant(op); ok {
		m.push(x)
		return
	}
	switch op {
	case opProto:
		if version := m.number(1); version > highestProtocol {
			malformed("unsupported pickle protocol: %d", version)
		}
	case opFrame:
		m.number(8)
	case opMark:
		m.marks = append(m.marks, len(m.stack))
	case opPop:
		if len(m.stack) == m.floor() {
			m.marked()
		} else {
			m.stack = m.stack[:len(m.stack)-1]
		}
	case opPopMark:
		m.marked()
	case opDup:
		m.push(m.top())
	case opMemoize:
		m.memo[len(m.memo)] = m.top()
	case opPut, opBinPut, opLongBinPut:
		m.memo[m.memoKey(op)] = m.top()
	case opGet, opBinGet, opLongBinGet:
		x, ok := m.memo[m.memoKey(op)]
		if !ok {
			malformed("the pickle refers to a value that it has not made")
		}
		m.push(x)
	case opEmptyTuple:
		m.push(core.Tuple{})
	case opTuple1, opTuple1 + 1, opTuple1 + 2:
		m.push(m.take(int(op-opTuple1) + 1))
	case opTuple:
		m.push(m.marked())
	case opEmptyList, opEmptyDict, opEmptySet:
		m.push(m.build.Container(kindOf(op), nil))
	case opFrozenSet:
		m.push(m.build.Container(FrozenSet, m.marked()))
	case opList, opDict:
		items := m.marked()
		m.push(m.build.Container(kindOf(op), nil))
		m.add(kindOf(op), items)
	case opAppend:
		m.add(List, m.take(1))
	case opSetItem:
		m.add(Dict, m.take(2))
	case opAppends, opSetItems, opAddItems:
		m.add(kindOf(op), m.marked())
	default:
		m.construct(op)
	}
}

func kindOf(op byte) Kind {
	switch op {
	case opEmptyDict, opDict, opSetItems:
		return Dict
	case opEmptySet, opAddItems:
		return Set
	}
	return List
}

func (m *machine) memoKey(op byte) int {
	switch op {
	case opBinPut, opBinGet:
		return m.number(1)
	case opLongBinPut, opLongBinGet:
		return m.number(4)
	}
	key, err := strconv.Atoi(m.line())
	if err != nil {
		malformed("the pickle has a bad memo key")
	}
	return key
}

func (m *machine) construct(op byte) {
	switch op {
	case opGlobal:
		m.push(m.global(m.line(), m.line()))
	case opStackGlobal:
		parts := m.take(2)
		m.push(m.global(as[string](parts[0], "a module"), as[string](parts[1], "a name")))
	case opReduce:
		args := as[core.Tuple](m.pop(), "arguments")
		m.stack[len(m.stack)-1] = m.call(m.top(), args)
	case opNewObj:
		parts := m.take(2)
		m.push(m.build.New(parts[0], as[core.Tuple](parts[1], "arguments"), nil))
	case opNewObjEx:
		parts := m.take(3)
		m.push(m.build.New(parts[0], as[core.Tuple](parts[1], "arguments"), parts[2]))
	case opBuild:
		state := m.pop()
		if p, ok := m.top().(*pending); ok {
			p.finish(m, as[core.Tuple](state, "NumPy's state"))
		} else {
			m.build.SetState(m.top(), state)
		}
	case 'i', 'o':
		malformed("refused an instance of one of Python 2's old classes")
	case 'P', 'Q', 0x82, 0x83, 0x84, 0x97, 0x98:
		malformed("refused a pickle that refers to objects or buffers outside itself")
	default:
		malformed("invalid load key, %s.", pytext.QuoteBytes(string([]byte{op}))[1:])
	}
}

// constant reads a number or a string, if op starts one.
func (m *machine) constant(op byte) (any, bool) {
	switch op {
	case opNone:
		return nil, true
	case opTrue, opFalse:
		return op == opTrue, true
	case opBinInt:
		return int(int32(m.number(4))), true
	case opBinInt1:
		return m.number(1), true
	case opBinInt2:
		return m.number(2), true
	case opLong1, opLong4:
		data := m.counted(1 + 3*int(op-opLong1))
		slices.Reverse(data)
		n := new(big.Int).SetBytes(data)
		if len(data) > 0 && data[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
		}
		return m.integer(n), true
	case opBinFloat:
		return math.Float64frombits(bits.ReverseBytes64(uint64(m.number(8)))), true
	case opShortUnicode, opBinUnicode, opBinUnicode8:
		return strings.ToValidUTF8(string(m.counted(countSize(op))), "\ufffd"), true
	case opShortBytes, opBinBytes, opBinBytes8:
		return core.Bytes(m.counted(countSize(op))), true
	case opShortString, opBinString:
		return m.oldString(string(m.counted(countSize(op)))), true
	case opByteArray8:
		return m.build.ByteArray(m.counted(8)), true
	case 'I', 'L', 'F', 'S', 'V':
		return m.spelled(op, m.line()), true
	}
	return nil, false
}

func countSize(op byte) int {
	switch op {
	case opShortUnicode, opShortBytes, opShortString:
		return 1
	case opBinUnicode8, opBinBytes8:
		return 8
	}
	return 4
}

func (m *machine) integer(n *big.Int) any {
	if n.IsInt64() {
		return int(n.Int64())
	}
	return m.build.Int(n)
}

// spelled reads a constant of protocol 0.
func (m *machine) spelled(op byte, text string) any {
	const mostDigits = 4300 // as in Python, since reading them takes quadratic time
	switch {
	case op == 'I' && (text == "00" || text == "01"):
		return text == "01"
	case (op == 'I' || op == 'L') && len(text) <= mostDigits:
		if n, ok := new(big.Int).SetString(strings.TrimSuffix(text, "L"), 10); ok {
			return m.integer(n)
		}
	case op == 'F':
		if f, err := pytext.ParseFloat(text); err == nil {
			return f
		}
	case op == 'S' && len(text) >= 2:
		return m.oldString(unescape(text[1:len(text)-1], false))
	case op == 'V':
		return unescape(latin1(text), true)
	}
	malformed("the pickle has a bad constant")
	return nil
}

// unescape reads the escapes of a quoted string, or only \u and \U if it is raw.
func unescape(s string, raw bool) string {
	var b []byte
	for {
		text, rest, found := strings.Cut(s, `\`)
		if b = append(b, text...); !found {
			return string(b)
		}
		c, _, tail, err := strconv.UnquoteChar(s[len(text):], '\'')
		switch {
		case err != nil || raw && rest[0]|0x20 != 'u':
			b, s = append(b, '\\'), rest
		case raw:
			b, s = utf8.AppendRune(b, c), tail
		default:
			b, s = append(b, byte(c)), tail
		}
	}
}

func latin1(data string) string {
	text := make([]byte, 0, len(data))
	for _, c := range []byte(data) {
		text = utf8.AppendRune(text, rune(c))
	}
	return string(text)
}

// oldString decodes a string of Python 2, which may be text or bytes.
func (m *machine) oldString(data string) any {
	switch name := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(m.Encoding)); {
	case name == "bytes":
		return core.Bytes(data)
	case name == "latin1" || name == "iso88591":
		return latin1(data)
	case name == "utf8" && utf8.ValidString(data), len(latin1(data)) == len(data):
		return data
	}
	panic(fault.New(fault.Decode, "the pickle is from Python 2, and has a string that is not %s; pass encoding='latin1'", cmp.Or(m.Encoding, "ASCII")))
}
