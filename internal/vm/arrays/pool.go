package arrays

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/tracer"
	"github.com/numjit/numjit/np"
)

// Temporaries take their memory from pools, one for each size. Nothing is ever freed: the
// recorder knows which virtuals are alive, so the trace takes the lowest-numbered buffer that
// none of them holds. In straight code that folds to a constant. A value that is carried round
// a loop brings its number with it, and so comes to alternate between two buffers.
//
// All traces of a run share the pools. That is safe because one trace can only start
// another through a call, and before such a call its buffers become real arrays.

var bufferSizes = [...]int{2 << 10, 16 << 10, 128 << 10, 512 << 10, 1 << 20}

const (
	maxBuffers   = 62      // in a pool: one for each bit of a positive word, and one to spare
	maxPoolBytes = 8 << 20 // these do not count towards a run's limit
	cacheLine    = 64
)

type pool struct {
	buffers *[maxBuffers]unsafe.Pointer // traces read it, so an entry is set only once
	count   int
}

// A buffer is number n of a pool, and its bit is 1<<n.
type buffer struct {
	pool         int
	address, bit ir.Ref
}

func bufferOf(v *tracer.Value) buffer {
	return buffer{formOf(v).pool, v.Fields[0].Word, v.Fields[1].Word}
}

// take returns a buffer of at least so many bytes that nothing else uses.
func (r Recorder) take(bytes ir.Ref) buffer {
	wanted := r.now(bytes)
	if !r.IsConst(bytes) {
		wanted = min(max(2*wanted, bufferSizes[1]), max(wanted, bufferSizes[len(bufferSizes)-2])) // room to grow
	}
	b := buffer{pool: slices.IndexFunc(bufferSizes[:], func(size int) bool { return size >= wanted })}
	Require(r.Holds(r.Op(ir.Le, bytes, r.Int(bufferSizes[(b.pool+len(bufferSizes))%len(bufferSizes)]))))

	for _, v := range r.Virtuals() {
		if f := formOf(v); f != nil && f.kind == bufferKind && !slices.Contains(r.rt.busy, bufferOf(v)) {
			r.rt.busy = append(r.rt.busy, bufferOf(v))
		}
	}
	taken, count := r.Int(0), 0
	for _, other := range r.rt.busy {
		if other.pool == b.pool {
			taken, count = r.Op(ir.Or, taken, other.bit), count+1
		}
	}
	table := r.rt.grow(b.pool, count+1)
	b.bit = r.Op(ir.And, r.Op(ir.Not, taken), r.Op(ir.Add, taken, r.Int(1)))
	number := r.Op(ir.PopCount, r.Op(ir.Sub, b.bit, r.Int(1)))
	b.address = r.Read(ir.U64, tracer.Pointer{Base: r.Address(table), Index: r.Op(ir.Shl, number, r.Int(3)), Safe: r.Bool(true)}, 0, ir.Immutable)
	r.rt.busy = append(r.rt.busy, b)
	return b
}

// grow gives a pool at least count buffers, and returns its table of them.
func (rt *Runtime) grow(index, count int) unsafe.Pointer {
	p, size := &rt.pools[index], bufferSizes[index]
	Require(count <= min(maxBuffers, maxPoolBytes/size))
	if p.buffers == nil {
		p.buffers = new([maxBuffers]unsafe.Pointer)
	}
	for ; p.count < count; p.count++ {
		Require(np.Try(func() { rt.env().Reserve(size) }) == nil)
		// Buffers that started at the same place in a page would share the sets of the cache.
		skew := p.count * 5 * cacheLine % min(size/4, 4096)
		memory := unsafe.Pointer(&make([]byte, size+skew+2*cacheLine)[skew])
		p.buffers[p.count] = unsafe.Add(memory, -uintptr(memory)&(cacheLine-1))
	}
	return unsafe.Pointer(p.buffers)
}
