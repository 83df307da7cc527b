package pickle

import (
	"encoding/binary"
	"io"
	"math"
	"math/big"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
)

const frameSize = 64 << 10

// A Writer writes the instructions of one pickle. Its caller walks the containers and objects.
type Writer struct {
	env        *core.Env
	out        io.Writer
	protocol   int
	frame      []byte
	remembered int
}

// NewWriter starts a pickle. Protocols 0 and 1 are written as 2, which every Python since 2.3 reads.
func NewWriter(env *core.Env, out io.Writer, protocol int) *Writer {
	w := &Writer{env: env, out: out, protocol: max(protocol, 2)}
	w.op(opProto, byte(w.protocol))
	w.flush(false)
	return w
}

// Protocol returns the version that is being written.
func (w *Writer) Protocol() int { return w.protocol }

// Close ends the pickle.
func (w *Writer) Close() {
	w.op(opStop)
	w.flush(true)
}

func (w *Writer) op(code ...byte) { w.frame = append(w.frame, code...) }

func (w *Writer) number(n, size int) {
	w.frame = binary.LittleEndian.AppendUint64(w.frame, uint64(n))[:len(w.frame)+size]
}

// flush writes what is buffered, as a frame if it is whole instructions.
func (w *Writer) flush(whole bool) {
	if whole && w.protocol >= 4 && len(w.frame) >= 4 {
		fault.Must(w.out.Write(binary.LittleEndian.AppendUint64([]byte{opFrame}, uint64(len(w.frame)))))
	}
	fault.Must(w.out.Write(w.frame))
	w.frame = w.frame[:0]
	w.env.Poll()
}

func (w *Writer) pace() {
	if len(w.frame) >= frameSize {
		w.flush(true)
	}
}

// counted starts a string of n bytes, with the instruction whose count takes 1, 4 or 8.
func (w *Writer) counted(n int, short, usual, long byte) {
	switch {
	case n <= math.MaxUint8 && short != 0:
		w.op(short, byte(n))
	case n <= math.MaxUint32:
		w.op(usual)
		w.number(n, 4)
	case w.protocol >= 4:
		w.op(long)
		w.number(n, 8)
	default:
		fault.Raise(fault.Overflow, "more than 4 GiB of bytes need pickle protocol 4 or higher")
	}
}

// Value writes None, a bool, a number, a string, bytes, a dtype, or a tuple of those.
func (w *Writer) Value(x any) {
	w.pace()
	switch x := x.(type) {
	case nil:
		w.op(opNone)
	case bool:
		w.op(opFalse - byte(arith.OneIf(x)))
	case int:
		w.integer(x)
	case *big.Int:
		w.long(x)
	case float64:
		w.frame = binary.BigEndian.AppendUint64(append(w.frame, opBinFloat), math.Float64bits(x))
	case string:
		w.counted(len(x), opShortUnicode*byte(arith.OneIf(w.protocol >= 4)), opBinUnicode, opBinUnicode8)
		w.frame = append(w.frame, x...)
	case core.Bytes:
		w.bytes(string(x))
	case core.Tuple:
		w.Tuple(len(x), func() {
			for _, item := range x {
				w.Value(item)
			}
		})
	case dtype.DType:
		w.dtype(x)
	case fieldsOf:
		w.fields(x)
	case *core.Array:
		w.elements(x)
	case maker:
		w.Global(x.module, x.name)
	default:
		fault.Raise(fault.Type, "cannot pickle a value of the Go type %T", x)
	}
}

func (w *Writer) integer(n int) {
	switch {
	case n == int(uint8(n)):
		w.op(opBinInt1, byte(n))
	case n == int(uint16(n)):
		w.op(opBinInt2)
		w.number(n, 2)
	case n == int(int32(n)):
		w.op(opBinInt)
		w.number(n, 4)
	default:
		w.long(big.NewInt(int64(n)))
	}
}

// long writes n in two's complement.
func (w *Writer) long(n *big.Int) {
	negative := n.Sign() < 0
	if negative {
		n = new(big.Int).Not(n)
	}
	data := n.FillBytes(make([]byte, n.BitLen()/8+1))
	for i := 0; negative && i < len(data); i++ {
		data[i] = ^data[i]
	}
	slices.Reverse(data)
	w.counted(len(data), opLong1, opLong4, opLong4)
	w.op(data...)
}

func (w *Writer) bytes(data string) {
	if w.protocol < 3 {
		w.Global("_codecs", "encode")
		w.Value(core.Tuple{latin1(data), "latin1"})
		w.Reduce()
		return
	}
	w.counted(len(data), opShortBytes, opBinBytes, opBinBytes8)
	w.frame = append(w.frame, data...)
}

// Tuple writes a tuple of the n values that items writes.
func (w *Writer) Tuple(n int, items func()) {
	switch {
	case n == 0:
		w.op(opEmptyTuple)
	case n <= 3:
		items()
		w.op(opTuple1 + byte(n-1))
	default:
		w.op(opMark)
		items()
		w.op(opTuple)
	}
}

// Container writes an empty list, dict or set. A set needs protocol 4.
func (w *Writer) Container(kind Kind) {
	w.op([...]byte{List: opEmptyList, Dict: opEmptyDict, Set: opEmptySet}[kind])
}

// Add puts what items writes in the last value. For FrozenSet, it makes one of them.
func (w *Writer) Add(kind Kind, items func()) {
	w.op(opMark)
	items()
	w.op([...]byte{List: opAppends, Dict: opSetItems, Set: opAddItems, FrozenSet: opFrozenSet}[kind])
}

// Global writes the name of a class or a function.
func (w *Writer) Global(module, name string) {
	if w.protocol < 4 {
		w.frame = append(w.frame, string(opGlobal)+module+"\n"+name+"\n"...)
		return
	}
	w.Value(module)
	w.Value(name)
	w.op(opStackGlobal)
}

// Reduce follows a function and a tuple of arguments, and calls it.
func (w *Writer) Reduce() { w.op(opReduce) }

// New follows a class and a tuple of arguments, and makes an instance without __init__.
func (w *Writer) New() { w.op(opNewObj) }

// SetState follows an object and its state.
func (w *Writer) SetState() { w.op(opBuild) }

// Pop drops the last value.
func (w *Writer) Pop() { w.op(opPop) }

// Remember returns a key by which Recall can repeat the last value.
func (w *Writer) Remember() (key int) {
	if key = w.remembered; w.protocol >= 4 {
		w.op(opMemoize)
	} else {
		w.counted(key, opBinPut, opLongBinPut, 0)
	}
	w.remembered++
	return key
}

// Recall repeats a value.
func (w *Writer) Recall(key int) {
	w.pace()
	w.counted(key, opBinGet, opLongBinGet, 0)
}
